use crate::apply;

/// Each line is `call <- value -> result`, where `$` in the call stands for the value and `-` for no result.
#[track_caller]
fn check(cases: &str) {
    for case in cases.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (call, rest) = case.split_once(" <- ").unwrap();
        let (value, expected) = rest.split_once(" -> ").unwrap();
        let spec = format!(
            r#"[{{"operation":"modify-overwrite","spec":{{"r":"={}"}}}},{{"operation":"remove","spec":{{"v":""}}}}]"#,
            call.replace('$', "@(1,v)")
        );
        let expected = if expected == "-" { "{}".into() } else { format!(r#"{{"r":{expected}}}"#) };
        assert_eq!(apply("chain", &spec, &format!(r#"{{"v":{value}}}"#)), expected, "{case}");
    }
}

#[test]
fn text() {
    check(
        r#"
        toUpper($) <- "straße" -> "STRASSE"
        toLower($) <- ["A",1,null] -> ["a",1,null]
        toLower($) <- 5 -> -
        trim($) <- "\t a b \n" -> "a b"
        trim($) <- "  " -> ""
        concat($, ', (', 007, TRUE, @(1,none), x y) <- 1.50 -> "1.5, (7truex y"
        concat($,'') <- 12345678.9 -> "1.23456789E7"
        concat($) <- ["a",null,[1,{"k":null}]] -> "a[1, {k=null}]"
        concat($) <- "alone" -> -
        join('-',$) <- ["a","",null,1] -> "a-1"
        join('-',$) <- ["a",null] -> "a-"
        join('-',$) <- [] -> ""
        substring($,1,3) <- "é😀ab" -> "😀a"
        substring($,1,5) <- "abcd" -> -
        substring($,2,2) <- "abcd" -> -
        leftPad($,4,'0') <- "é7" -> "00é7"
        rightPad($,2,'.') <- "long" -> "long"
        leftPad($,4,'0') <- 7 -> -
        leftPad($,501,'0') <- "7" -> -
        toString($) <- 1e3 -> "1000.0"
        toString($) <- 1e-4 -> "1.0E-4"
        toString($) <- {"a":[true]} -> "{a=[true]}"
        toBoolean($) <- ["TRUE","no",1] -> [true,"no",1]
    "#,
    );
}

#[test]
fn split() {
    check(
        r#"
        split(',',$) <- ",a,,b,," -> ["","a","","b"]
        split(',',$) <- "" -> [""]
        split(',',$) <- ",," -> []
        split('',$) <- "aé" -> ["a","é"]
        split('\\s*\\|\\s*',$) <- "a | b|c" -> ["a","b","c"]
        split('(?=[A-Z])',$) <- "OneTwo" -> ["One","Two"]
        split('-',$) <- ["a-b",1] -> [["a","b"],1]
        split($,'a1b22c') <- "\\d+" -> ["a","b","c"]
        split($,'a(b') <- "(" -> -
    "#,
    );
}

#[test]
fn numbers() {
    check(
        r#"
        max($) <- [2,2.5,"1",null] -> 2.5
        min($) <- [2.0,2] -> 2
        max($) <- [9007199254740992.0,9007199254740993] -> 9007199254740993
        max($) <- ["a"] -> -
        min($) <- 4 -> 4
        abs($) <- [-1,"-2.5","x"] -> [1,2.5,"x"]
        avg($) <- [1,"2",true] -> 1.5
        avg($) <- [true] -> -
        intSum($) <- [2147483647,1,0.9] -> 2147483648
        longSum($,1) <- 9223372036854775807 -> 9223372036854775808
        doubleSum($) <- [1,2] -> 3.0
        doubleSum($,$) <- 1e308 -> -
        intSubtract($,3) <- 1 -> -2
        longSubtract($,3) <- 1.5 -> -
        doubleSubtract($,3) <- 1.5 -> -1.5
        divide($,4) <- "1" -> 0.25
        divide(1,$) <- 0 -> -
        divideAndRound(2,$,8) <- 1 -> 0.13
        divideAndRound(0,$,2) <- -5 -> -3.0
        divideAndRound(2,$,1) <- 1.005 -> 1.0
        divideAndRound(-2,$,1) <- 1250 -> 1300.0
        divideAndRound(2,$,1) <- 100000000000000.125 -> 100000000000000.13
        divideAndRound(2,$,8) <- -3 -> -0.38
        divideAndRound(1,$,4) <- -1 -> -0.3
        toInteger($) <- [" 9007199254740993","9007199254740993.0",-90071992547409939e-1] -> [9007199254740993,9007199254740993,-9007199254740993]
        toInteger($) <- [1e30,0e99999999999,5e-3,"+.5e1",1e39] -> [1000000000000000000000000000000,0,0,5,1e39]
        longSum($,1) <- 9007199254740993.5 -> 9007199254740994
        toInteger($) <- ["3000000000",-2.9,"1e2","x"] -> [3000000000,-2,100,"x"]
        toLong($) <- 1234567890123456789012345678901234567890123 -> 1234567890123456789012345678901234567890123
        toDouble($) <- [1,"NaN"," 2 "] -> [1.0,"NaN",2.0]
    "#,
    );
}

#[test]
fn lists_and_tests() {
    check(
        r#"
        size($) <- "é😀" -> 2
        size($) <- {"a":1} -> 1
        size($) <- [] -> 0
        size($) <- 12 -> -
        firstElement($) <- [null,1] -> null
        lastElement($) <- [1,[2]] -> [2]
        lastElement($) <- [] -> -
        elementAt(1,$) <- ["a","b"] -> "b"
        elementAt(-1,$) <- ["a","b"] -> -
        toList($) <- {} -> [{}]
        toList($,2) <- [1] -> [[1],2]
        toList($) <- null -> -
        sort($) <- [10,9.5,-1] -> [-1,9.5,10]
        sort($) <- ["b","B","a"] -> ["B","a","b"]
        sort($) <- [1,"a"] -> -
        squashNulls($) <- {"a":null,"b":[null]} -> {"b":[null]}
        recursivelySquashNulls($) <- [null,{"a":null,"b":[null,1]}] -> [{"b":[1]}]
        squashDuplicates($) <- [1,1.0,1.00,"1",{"a":1,"b":2},{"b":2,"a":1},[[],1],[[1]]] -> [1,1.0,"1",{"a":1,"b":2},[[],1],[[1]]]
        isPresent($) <- null -> null
        isPresent(@(1,none)) <- null -> -
        notNull($) <- null -> -
        isNull($) <- 1 -> -
        noop($) <- 1 -> -
    "#,
    );
}
