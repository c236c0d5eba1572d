//! NiFi fills in `${name}` and `#{name}` before JOLT sees a spec. Outside NiFi, nothing does.

use super::{
    json::{Json, Kind},
    note::Note,
};

/// A note for each key and string of a spec that holds one of NiFi's expressions or parameters.
pub fn unevaluated_expressions(spec: &Json) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut unvisited = vec![spec];
    while let Some(json) = unvisited.pop() {
        match &json.kind {
            Kind::String(text) => notes.extend(note(text, json.offset)),
            Kind::Array(items) => unvisited.extend(items),
            Kind::Object(members) => {
                notes.extend(members.iter().filter_map(|member| note(&member.key, member.offset)));
                unvisited.extend(members.iter().map(|member| &member.value));
            }
            Kind::Null | Kind::Bool(_) | Kind::Number(_) => {}
        }
    }
    notes.sort_by_key(|note| note.offset);
    notes
}

fn note(text: &str, offset: u64) -> Option<Note> {
    let start = text.find("${").or_else(|| text.find("#{"))?;
    let expression = &text[start..=start + text[start..].find('}')?];
    let advice = "give the value with --context FILE, and read it as ^name in a modify step";
    Some(Note::new(offset, format!("NiFi's {expression} is not evaluated here; {advice}")))
}
