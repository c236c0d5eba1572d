#!/usr/bin/env python3
"""Mails each publisher in a jhound report its to-do list.

    python3 mail_publishers.py report --sender opendata@example.org                   # prints the mails
    python3 mail_publishers.py report --sender opendata@example.org --smtp localhost  # sends them

The addresses come from the portal's catalogue, so read the printed mails before you send any.
"""

import argparse
import csv
import re
import smtplib
import sys
from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import Path

ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def mails(report: Path, sender: str) -> Iterator[EmailMessage]:
    with open(report / "lists" / "publishers.csv", encoding="utf-8", newline="") as file:
        publishers = list(csv.DictReader(file))
    for publisher in publishers:
        if all(publisher[count] == "0" for count in ["of no use", "errors", "warnings"]):
            continue
        name = " ".join(publisher["publisher"].split())
        # The commonest contact of its datasets comes first.
        contact = ADDRESS.search(publisher["contact"])
        if not contact:
            print(f"{name} has no e-mail address in the catalogue", file=sys.stderr)
            continue
        page = report / publisher["file"]
        mail = EmailMessage()
        mail["From"] = sender
        mail["To"] = contact.group()
        mail["Subject"] = f"Open data to mend: {name}"
        mail.set_content(page.with_suffix(".md").read_text(encoding="utf-8"))
        for attachment, subtype in [(page, "html"), (page.with_suffix(".csv"), "csv")]:
            mail.add_attachment(attachment.read_text(encoding="utf-8"), subtype=subtype, filename=attachment.name)
        yield mail


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path, help="the report's folder")
    parser.add_argument("--sender", required=True, help="the address that the mails come from")
    parser.add_argument("--smtp", metavar="HOST[:PORT]", help="the mail server; without it, nothing is sent")
    arguments = parser.parse_args()
    if not arguments.smtp:
        for mail in mails(arguments.report, arguments.sender):
            print(mail)
        return
    with smtplib.SMTP(arguments.smtp) as server:
        for mail in mails(arguments.report, arguments.sender):
            server.send_message(mail)


if __name__ == "__main__":
    main()
