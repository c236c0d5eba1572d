//! Errors that come as successes, and answers that hold only part of their data.

use jhound_analyzer::{Kind, Rule};

use crate::{finding, profile};

fn json(text: &str) -> String {
    text.replace('\'', "\"")
}

#[test]
fn an_error_is_known_by_its_kind_and_gives_its_message() {
    for text in [
        "{'error':{'code':498,'message':'WORDS','details':[]}}",
        "{'type':'https://example.org/no-credit','title':'No credit','status':403,'detail':'WORDS','instance':'/a'}",
        "{'code':'InvalidParameterValue','description':'WORDS'}",
        "{'version':'1','exceptions':[{'code':'X','locator':'y','text':'WORDS'}]}",
        "{'errors':[{'message':'WORDS','locations':[{'line':1}]}],'data':null}",
        "{'odata.error':{'code':'','message':{'lang':'en','value':'WORDS'}}}",
        "{'status':'REQUEST_DENIED','error_message':'WORDS','results':[]}",
        "{'statusCode':429,'message':'WORDS'}",
        "{'cod':'401','message':'WORDS'}",
        "{'ok':false,'error_code':7,'description':'WORDS'}",
        "{'meta':{'code':400,'errorDetail':'WORDS'},'response':{}}",
        "{'response':{'status':'fail','msg':'WORDS'}}",
        "{'fault':{'faultstring':'x','detail':'WORDS'}}",
        "[{'errorCode':'NOT_FOUND','message':'WORDS'}]",
    ] {
        let found = profile(json(text));
        assert_eq!((found.kind, found.message.as_deref()), (Kind::ErrorBody, Some("WORDS")), "{text}");
        assert_eq!(found.findings, [], "{text}");
    }
    for text in ["{'detail':'Not found.'}", "{'message':'Missing Authentication Token'}", "{'status':'error'}"] {
        assert_eq!(profile(json(text)).kind, Kind::ErrorBody, "{text}");
    }
}

#[test]
fn data_that_speaks_of_failure_is_no_error() {
    for text in [
        "{'id':7,'status':'failed','amount':5}",
        "{'code':404,'name':'Kenya'}",
        "{'status':'error','data':[{'a':1}]}",
        "{'error':0.02,'mean':3}",
        "{'errors':[],'errorCode':0,'count':0,'results':[]}",
        "{'error':{'code':0,'message':'OK'},'temperature':3}",
        "{'status':'ok','message':'No errors'}",
        "{'message':'Welcome'}",
        "{'station':'North','message':'Pump failure'}",
        "{'messages':[{'text':'The build failed'}]}",
        "[{'host':'a','status':'failed','message':'disk'}]",
        "[{'status':'failed'},{'status':'failed'}]",
    ] {
        assert_ne!(profile(json(text)).kind, Kind::ErrorBody, "{text}");
    }
}

const ROWS: &str = "[{'id':1,'size':40},{'id':2,'size':50}]";

#[test]
fn a_partial_answer_is_known_by_its_kind_and_says_how() {
    for (text, key, total) in [
        ("{'meta':{'pagination':{'total':95}},'data':%}", "meta.pagination.total", Some(95)),
        ("{'hits':{'total':{'value':900},'hits':%}}", "hits.total", Some(900)),
        ("{'result':{'count':7,'results':%}}", "result.count", Some(7)),
        ("{'total':90,'offset':0,'items':%}", "total", Some(90)),
        ("{'total_stations':'12','stations':%}", "total_stations", Some(12)),
        ("{'@odata.count':3,'value':%}", "@odata.count", Some(3)),
        ("{'content':%,'page':{'totalElements':5}}", "page.totalElements", Some(5)),
        ("[{'page':1,'pages':2,'per_page':2,'total':4},%]", "total", Some(4)),
        ("{'items':%,'totalPages':3}", "totalPages", None),
        ("{'data':%,'pageInfo':{'hasNextPage':true}}", "pageInfo.hasNextPage", None),
        ("{'records':%,'done':false}", "done", None),
        ("{'rows':%,'isTruncated':true}", "isTruncated", None),
        ("{'data':%,'paging':{'next':'/a?after=2'}}", "paging.next", None),
        ("{'data':%,'meta':{'next_cursor':'abc'}}", "meta.next_cursor", None),
        ("{'value':%,'@odata.nextLink':'https://example.org/2'}", "@odata.nextLink", None),
        ("{'entry':%,'link':[{'relation':'self'},{'relation':'next'}]}", "link", None),
        ("{'elements':%,'remark':'Query timed out after 25 s'}", "remark", None),
    ] {
        let found = profile(json(&text.replace('%', ROWS)));
        assert!(finding(&found, Rule::CappedPage).detail.contains(key), "{text}: {:?}", found.findings);
        assert_eq!(found.total_rows, total, "{text}");
    }
}

#[test]
fn a_whole_answer_is_not() {
    for text in [
        "{'total':90,'items':%}",
        "{'total':1200,'items':[{'qty':2,'price':300},{'qty':2,'price':300}]}",
        "{'count':2,'next':'https://example.org/2','results':%}",
        "{'next':null,'has_more':false,'pages':1,'last':true,'results':%}",
        "{'next':'2030-01-01','next_update':'soon','total_population':900,'results':%}",
        "{'_shards':{'total':5},'timed_out':false,'hits':{'total':2,'hits':%}}",
        "{'facets':{'town':{'total_count':70}},'links':[{'rel':'self'}],'data':%}",
        "{'next':'https://example.org/3','results':[]}",
    ] {
        assert!(!profile(json(&text.replace('%', ROWS))).breaks(Rule::CappedPage), "{text}");
    }
}

#[test]
fn a_document_inside_a_string_is_named() {
    let long = format!("[{}]", vec![r#"{"a":1}"#; 200_000].join(","));
    for inner in [r#"[{"a":1}]"#, &long] {
        let found = profile(serde_json::to_string(inner).unwrap());
        assert_eq!(Vec::from_iter(found.findings.iter().map(|finding| finding.rule)), [Rule::EncodedTwice]);
    }
    assert!(!profile(r#"["[1]"]"#).breaks(Rule::EncodedTwice) && !profile(r#""[sic""#).breaks(Rule::EncodedTwice));
}
