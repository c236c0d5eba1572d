//! Which documents are given one family.

use jhound_audit::families::{Newcomer, assign};

fn newcomer(hash: &str, fields: &str) -> Newcomer {
    Newcomer { hash: hash.into(), fields: fields.chars().map(String::from).collect() }
}

#[test]
fn a_family_keeps_its_id_and_documents_with_no_names_have_only_their_copies() {
    let first = assign(&[], &[newcomer("1", "abcde"), newcomer("2", ""), newcomer("3", "abcdef"), newcomer("4", "")]);
    let [a, b, c, d] = &first.family_ids[..] else { panic!("one id each") };
    assert!(a == c && a != b && b != d, "{first:?}");

    let second = assign(&first.founded, &[newcomer("5", "abcd"), newcomer("2", "")]);
    assert_eq!(second.family_ids, [a.clone(), b.clone()]);
    assert_eq!(second.founded, []);
}
