//! The cases of Java's JOLT, from `data/jolt-cases` in the folder that `JHOUND_SHARED` names.

use std::{
    fs,
    path::{Path, PathBuf},
};

use jhound_analyzer::Input;
use jhound_jolt::{Jolt, Options, SpecError};
use serde_json::Value;

use crate::{compile, run};

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The value as text, with whatever order does not matter to this case taken out.
fn canonical(value: &Value, case: &Value) -> String {
    let (mut parts, ordered, brackets): (Vec<_>, _, _) = match value {
        Value::Array(items) => {
            (items.iter().map(|item| canonical(item, case)).collect(), case["array_order_matters"] != false, "[]")
        }
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{key:?}:{}", canonical(value, case)));
            (members.collect(), case["key_order_matters"] == true, "{}")
        }
        scalar => return scalar.to_string(),
    };
    if !ordered {
        parts.sort();
    }
    format!("{}{}{}", &brackets[..1], parts.join(","), &brackets[1..])
}

fn result(mut jolt: Jolt, case: &Value) -> String {
    jolt.set_context(Input::bytes("context", case["context"].to_string())).unwrap();
    match run(&jolt, &case["input"].to_string(), &Options::default()) {
        (out, Ok(_)) => canonical(&serde_json::from_str(&out).unwrap(), case),
        (_, Err(error)) => error.to_string(),
    }
}

#[test]
fn valid_cases_give_their_results_and_invalid_specs_are_refused() {
    let Some(cases) = jhound_testkit::shared_data("jolt-cases") else { return };
    let mut valid = 0;
    let mut invalid = 0;
    let mut failures = Vec::new();
    let folders = children(&cases).filter(|path| path.is_dir());
    for path in folders.flat_map(|folder| children(&folder)) {
        let case: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let compiled = compile(case["operation"].as_str().unwrap(), &case["spec"].to_string());
        match (case.get("expected"), compiled) {
            (None, Err(SpecError::Invalid(_))) => invalid += 1,
            (None, _) => failures.push(format!("{}: not refused", path.display())),
            (Some(expected), compiled) => {
                let found = compiled.map_or_else(|e| e.to_string(), |jolt| result(jolt, &case));
                let expected = canonical(expected, &case);
                if found == expected {
                    valid += 1;
                } else {
                    failures.push(format!("{}:\n  found {found}\n wanted {expected}", path.display()));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(valid >= 179 && invalid >= 30, "only {valid} valid cases and {invalid} invalid ones were found");
}
