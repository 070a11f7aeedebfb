//! The wording of every refusal. `INSTA_UPDATE=always cargo test` rewrites the snapshots.

use crate::run;

/// The message for each line of arguments, which must exit 2 and print no answer.
fn refusals(lines: &str) -> String {
    let refusal = |arguments: &str| {
        let ending = run(arguments);
        assert_eq!((ending.code, &*ending.stdout), (2, ""), "{arguments}");
        format!("$ bezzel {arguments}\n{}\n", ending.stderr)
    };
    lines.lines().map(str::trim).map(refusal).collect()
}

#[test]
fn boards() {
    insta::assert_snapshot!(refusals(
        "count 8 queens
        count n+1 queens
        count NxN queens
        count kxk queens
        count 8x queens
        count 8x8) queens
        count 2x2x2x2x2x2x2x2x2 queens
        count hexagon:8x8 queens
        count torus:hexagon:3 queens
        count 3x3x3 queens --given Qa1
        count triangle:3 queens --given Qa3
        count ../.. rooks --legend board=hexagon:2
        count ferrers:2,x rooks
        count 2x2 rooks --close row
        count nxn n queens
        count (n-2)xn rooks --n 1
        count 99999999999x9 kings
        count no-such-file.txt rooks
        count boards/missing.txt rooks
        count .../.. rooks
        count ..//.. rooks
        count .../.?. rooks
        count ../.q rooks
        count ../.q queens
        count ../.Q rooks
        count 2/p1 pawns
        count 3/Q1 queens
        count 2/.. rooks
        count fen:99999999 rooks
        count - rooks"
    ));
}

#[test]
fn armies() {
    insta::assert_snapshot!(refusals(
        "count 2x2 8 quens
        count 2x2 8q
        count 2x2 dragons
        count 2x2 ,
        count 2x2 8
        count 2x2 2.5 rooks
        count 2x2 -1 rooks
        count 2x2 4..2 rooks
        count 2x2 1/0 rooks
        count 2x2 n/2n rooks --n 1
        count 2x2 (n+1 rooks --n 1
        count 2x2 9^99 rooks
        count 2x2 N queens
        count 2x2 2N queens
        count 2x2 2RB
        count 2x2 rooks 2 rooks
        count 2x2 queens rook+bishop
        count 2x2 leaper:1
        count 2x2 rider:0,0
        count 2x2 rook+
        count 2x2 rooks + bishops
        count 2x2 betza:fbsN
        count 2x2 1 white black king
        count 2x2 white kings white kings
        min 2x2 max queens
        count 2x2 k queens
        min 2x2 queens --rule peace
        count 2x2 max queens min kings
        count 2x2 k queens max knights
        count 2x2 2..max knights
        count 2x2 1/0..k knights
        count 2x2 betza
        count 2x2 generic:5
        types grasshopper -q 2"
    ));
}

#[test]
fn flags() {
    insta::assert_snapshot!(refusals(
        "count 2x2 queens --given Qz9
        count 2x2 queens --given Ra1
        count 2x2 queens --given a1
        count 2x2 queens --given Q
        count 2x2 queens --given Qa1,Qa1
        count ../#. queens --given Qa1
        count ../Q. queens --given Qa1
        count ../r. queens rooks --given Qa1
        count 2x2 rooks --rule peace,attacks
        count 2x2 white rooks kings --rule colour-peace
        count 2x2 rooks --regions AB/A
        count 2x2 rooks --regions ../..
        count 2x2 rooks --regions missing.txt
        count 2x2 rooks --distinct --group shifts
        count 2x2 rooks --distinct --group colours
        count torus:99x99 2 rooks --distinct --group all,shifts
        count hexagon:2 rooks --chequered
        poly 2x2 white rooks black rooks --distinct --group colours
        poly 2x2 kings --hits
        poly 2x2 1 rook --hits
        max 2x2 kings --proof same.svg -o same.svg
        count 2x2 rooks --rule war
        count 2x2 bishops --opposite-bishops
        count 2x2 1 bishop --opposite-bishops
        count 2x2 rooks --group rotations
        count 2x2 rooks --walls
        count 2x2 rooks --close 'row mod 2 = -1'
        count 2x2 rooks --close 'row = 1 or row = 3'
        count #./.. rooks --regions XA/BB
        count 2x2 rooks --targets a1
        max 2x2 rooks --targets a1
        count 2x2 rooks --rule cover --targets a1,c1
        count ../#. rooks --rule cover --targets a1
        count 2x2 rooks --targets a1,(1,1)
        count 2x2 rooks --targets Ra1
        count 2x2 rooks --targets ,
        count 2x2 rooks --n 3
        count nxn rooks --n 5..2
        count 2x2 rooks --memory lots
        count 2x2 rooks --timeout 0
        count 2x2 rooks --threads 0
        poly 2x2 rooks bishops --variables x
        poly 2x2 rooks bishops --variables x,x
        poly 2x2 rooks --variables 2x
        poly 2x2 rooks --variables I --format pari"
    ));
}

#[test]
fn positions() {
    insta::assert_snapshot!(refusals(
        "check ../.q
        check ../.q queens
        check ../.Q rooks
        check ../.Q k queens
        check ../.Q --distinct
        check ../.Q --engine sweep
        check 2x2
        check .*./*B*/.*.
        check 5000x5000 --given Qa1
        check 1000x1000 --given Qa1 -o huge.svg"
    ));
}

#[test]
fn quotas_weights_and_symmetries() {
    insta::assert_snapshot!(refusals(
        "count 4x4 kings --rule attacks=
        count 4x4 kings --rule attacks=3..1
        count 4x4 kings --rule pairs
        count 4x4 kings --rule minimal=2
        count 4x4 kings --rule peace,attacks=1..
        count 4x4 kings --rule cover=..1,guard=2
        count nxn kings --per-row n..2 --n 3
        count 4x4 kings --per-row ..
        count 4x4 kings --per-line 2x
        count 4x4 kings --per-column k
        count 200x200 points --per-line ..2
        count 4x4 kings --quota a1,b2
        count 4x4 kings --quota 'a1,e5: 1'
        count 4x4 kings --quota 'a1,a1: 1'
        count 4x4 kings --clue 'row = 9: 1'
        count 4x4 kings --only a1,diagonal
        count 4x4 kings --only a1 --given Kb2
        count 4x4 kings --close a9
        count 2x2 rooks --weights 1,2
        count 2x2 rooks --weights 1,2/3
        count 2x2 rooks --weights 1,2/3,-4
        count 2x2 rooks --weights missing.csv
        max 1x2 rooks --weights 2000000000,2000000000
        coverage 1x2 1 rook --weights 1,2
        count 3x4 kings --fixed rotate-90
        count ..#/... kings --fixed flip-left-right
        count 4x4 pawns --distinct --group flip-top-bottom
        count 3x4 kings --distinct --symmetry 'quarter turn'
        count 4x4 kings --symmetry none
        count 4x4 kings --distinct --group rotations --fixed flip-diagonal
        count 4x4 leaper:1,2,3
        count 4x4 betza:pN
        count 4x4 betza:nZ
        coverage 4x4 2 kings --safe --occupied"
    ));
}
