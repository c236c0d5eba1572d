//! What to do about each cause.

use jhound_model::Cause;

/// What can be done about a cause, in a line: by the publisher, or by the user where the cause [is ours](Cause::is_ours).
pub fn advice(cause: Cause) -> &'static str {
    use Cause::*;
    match cause {
        BadUrl => "Give the resource a whole address that starts with https://.",
        NotFound => "Link to where the file is now, or remove the resource.",
        HttpError => "Correct the address: the server refuses it as it stands.",
        RedirectLoop => "Link to the final address, and mend the redirects.",
        ErrorBody => "Correct the query in the address: the service answers it with an error.",
        Empty => "Upload the file again.",
        Html => "Link to the JSON itself, not to a page about it.",
        Xml | Csv | Text | Binary => "Publish JSON, or label the resource with the format that it has.",
        Javascript => "Publish the JSON with no script round it.",
        BadEncoding => "Save the file as UTF-8.",
        Truncated => "Export the file again, and check that all of it is uploaded.",
        Malformed => "Correct the mistake, or write the file with a JSON library.",
        Forbidden => "Let anyone download it, or make the dataset private.",
        RateLimited => "Let the server answer more requests, or crawl with a lower --rate.",
        ServerError => "Look for the error in the server's log.",
        Dns => "Correct the host's name, or renew its domain.",
        Connect | HostDown => "Start the server, or link to where the files are now.",
        Tls => "Renew the certificate, and serve its whole chain.",
        Timeout | ConnectionLost => "Serve a prepared file, or mend the server or its network.",
        Pending => "Publish a prepared export, not one that is made on request.",
        Robots => "Use --ignore-robots, if the host's owner agrees.",
        PrivateAddress => "Use --allow-private, if the portal may be trusted with your network.",
        UnsupportedScheme => "Only http and https are fetched.",
        TooLarge => "Raise --max-size.",
        TooDeep => "Nesting past 1,000 levels is not read.",
        NoSuchRows => "Leave out --rows.",
        Unreadable => "Check the permissions of the file and its folders.",
        Crashed => "Report it as a bug in jhound, with the address.",
    }
}
