#!/usr/bin/env python3
"""Mails each publisher in a jhound report its to-do list.

    python3 mail_publishers.py report --sender opendata@example.org                   # prints the mails
    python3 mail_publishers.py report --sender opendata@example.org --smtp localhost  # sends them

The addresses come from the portal's catalogue, so read the printed mails before you send any.
It exits with 1 if a publisher that has something to mend has no address there.
"""

import argparse
import csv
import re
import smtplib
import sys
from email.message import EmailMessage
from pathlib import Path

ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")

MARKDOWN_ESCAPE = re.compile(r"\\([^\w\s]|_)")


def publishers_with_tasks(report: Path) -> list[dict[str, str]]:
    with open(report / "lists" / "publishers.csv", encoding="utf-8", newline="") as file:
        publishers = list(csv.DictReader(file))
    return [it for it in publishers if any(it[count] != "0" for count in ["of no use", "errors", "warnings"])]


def mail_of(page: Path, name: str, sender: str, recipients: list[str]) -> EmailMessage:
    mail = EmailMessage()
    mail["From"] = sender
    mail["To"] = ", ".join(recipients)
    mail["Subject"] = f"Open data to mend: {name}"
    mail.set_content(MARKDOWN_ESCAPE.sub(r"\1", page.with_suffix(".md").read_text(encoding="utf-8")))
    for attachment, subtype in [(page, "html"), (page.with_suffix(".csv"), "csv")]:
        mail.add_attachment(attachment.read_text(encoding="utf-8"), subtype=subtype, filename=attachment.name)
    return mail


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path, help="the report's folder")
    parser.add_argument("--sender", required=True, help="the address that the mails come from")
    parser.add_argument("--smtp", metavar="HOST[:PORT]", help="the mail server; without it, nothing is sent")
    arguments = parser.parse_args()

    mails, unreachable = [], []
    for publisher in publishers_with_tasks(arguments.report):
        name = " ".join(publisher["publisher"].split())
        if recipients := list(dict.fromkeys(ADDRESS.findall(publisher["contact"]))):
            mails.append(mail_of(arguments.report / publisher["file"], name, arguments.sender, recipients))
        else:
            unreachable.append(name)

    if arguments.smtp:
        with smtplib.SMTP(arguments.smtp) as server:
            for mail in mails:
                server.send_message(mail)
    else:
        print(*mails, sep="\n")
    if unreachable:
        sys.exit("The catalogue has no e-mail address for: " + "; ".join(unreachable))


if __name__ == "__main__":
    main()
