//! Tests the parsing of rules. Every accepted spelling or name must give the rule's canonical form,
//! and a rule that Soupglass cannot run must be refused with a message that says why.

use soupglass::Rule;

#[test]
fn every_spelling_gives_the_canonical_rule() {
    let spellings = [
        (
            "B3/S23",
            &[
                "b3s23",
                "S23/B3",
                "s23b3",
                "23/3",
                "B3 / S32",
                "B3_S23",
                "Life",
                "LIFE",
                "Conway's Life",
                "LifeHistory",
            ][..],
        ),
        ("B36/S23", &["HighLife", "high life", "23/36"]),
        ("B234/S", &["B234", "/234", "b234/"]),
        ("B2/S", &["Seeds"]),
        ("B/S012", &["S012", "012/"]),
        ("B3678/S34678", &["Day & Night", "DayAndNight"]),
        ("barrier-porous", &["Barrier-Porous"]),
        ("B3/S2-i34q", &["tlife", "b3_s2ceakn34Q", "2-i34q/3"]),
        ("B2-a/S12", &["B2cekin/S12", "Just Friends"]),
        ("B2cin4aceikny/S", &["B2nic4-qjrtwz"]),
        ("B23/S", &["B2aceikn3/S", "B2-3/S"]),
        ("B3/S", &["B2-aceikn3/S"]),
        ("B2/S34H", &["34/2h", "b2s43H"]),
        ("B13/S012V", &["012/13v"]),
        ("B/S", &["B/SH"]),
        (
            "/2/3",
            &[
                "B2/S/C3",
                "b2/s/3",
                "g3b2s",
                "G3/B2/S",
                "_2_3",
                "B2/S/G3",
                "Brian's Brain",
                "briansbrain",
            ],
        ),
        ("345/2/4", &["B2/S345/4", "g4b2s345", "Star Wars"]),
        ("12/34/3H", &["B34/S12H/C3", "g3b34s12h", "B34/S12/3h"]),
        ("2-a/3i/256", &["B3i/S2cekin/C256"]),
        ("MAPERbo6A/3", &["mapERbo6A==/3"]),
        (
            "B3/S23",
            &[
                "23/3/2",
                "g2b3s23",
                "R1,C0,M0,S2..3,B3..3,NM",
                "1,3,3,3,4",
                "R1,C2,M1,S3..4,B3..3,NC",
            ],
        ),
        (
            "R5,C0,M1,S34..58,B34..45,NM",
            &["5,34,45,34,58", "r5, c2, m1, s34..58, b34..45, nm", "Bugs"],
        ),
        ("R5,C3,M0,S33..57,B34..34,NC", &["R5,C3,S33-57,B34,NC"]),
        (
            "R2,C0,M0,S6..9,B7..8,NM",
            &["r2b0000c0s0001e0", "R2,C2,S6-7,8,9,B7,8"],
        ),
        ("R2,C3,M0,S0..2,B1..1,NM", &["g3r2b000001s000003z"]),
        ("R2,C4,M1,S6..11,B5..7,NM", &["g4r2b5t7s6t11"]),
        ("R2,C0,M1,S0..0,B3..3,NM", &["R2,C2,S,B3"]),
        ("R2,C0,M1,S3..4,B25..25,NM", &["R2,C2,S2-3,B"]),
        ("MAPERbo6A", &["mapERbo6A=="]),
        (
            "B3/S23",
            &[
                "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
            ],
        ),
    ];
    for (canonical, others) in spellings {
        for text in others.iter().chain([&canonical]) {
            assert_eq!(
                text.parse::<Rule>().map(|rule| rule.to_string()),
                Ok(canonical.into()),
                "{text}"
            );
        }
    }
}

#[test]
fn other_families_are_refused_by_name() {
    let refusals = [
        (
            "2 to 256 states",
            &[
                "345/2/1",
                "/2/257",
                "B2/S/C0",
                "g999b2s",
                "R2,C257,M0,S2..3,B3..3,NM",
            ][..],
        ),
        ("isotropic hexagonal", &["B2o/S2m34H", "2m34/2o/3H"]),
        ("triangular", &["B45/S34L"]),
        ("alternating", &["B3/S23|B36/S23"]),
        ("no arrangement", &["B1a/S", "B5z/S", "B3/S8c"]),
        ("no count", &["B7/S34H", "B2a/SH", "B5/SV"]),
        ("86 characters", &["MAPARYXfhZofug", "MAPAR-Xfh"]),
        (
            "higher-range outer-totalistic",
            &[
                "R2,C2,S6-9,11,B7-8",
                "R2,C0,M0,S2..3,B3..3,NX",
                "r2b000005s000001",
            ],
        ),
        (
            "from 1 to 500",
            &["R501,C0,M1,S34..58,B34..45,NM", "0,1,1,1,1"],
        ),
        (
            "run upwards",
            &["R2,C0,M0,S5..3,B3..4,NM", "R2,C0,M0,S3..5,B3..22,NC"],
        ),
        (
            "Margolus",
            &[
                "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15",
                "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15",
            ],
        ),
        (
            "rule table",
            &[
                "WireWorld",
                "Langtons-Loops",
                "JvN29",
                "Sand-Margolus-emulated",
            ],
        ),
        ("Wolfram", &["W110"]),
        ("neighbour count 9", &["B39/S23"]),
        ("unknown rule", &["WireWorld", "", "23", "Life++", "Life?"]),
    ];
    for (cause, rules) in refusals {
        for text in rules {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}

#[test]
fn customary_names_and_marked_forms_give_the_rule_that_runs() {
    let names = [
        ("B345/S5", &["LongLife", "long life", "LongLifeSuper"][..]),
        ("B234/S", &["Serviettes", "Persian Rug"]),
        ("B1/S1", &["Gnarl"]),
        ("B3/S234c", &["Conway++"]),
        ("B3/S2-ei3", &["Conway--"]),
        ("B2n3/S23-q", &["LeapLife", "leap life"]),
        ("2/2/25", &["Faders"]),
        (
            "B36/S23",
            &[
                "B36/S23History",
                "HighLifeHistory",
                "highlife history",
                "23/36Super",
            ],
        ),
        (
            "B3/S23",
            &["LifeSuper", "HistoricalLife", "History", "B3/S23-History"],
        ),
        ("B3/S2-i34q", &["tlifeHistory", "B3/S2-i34qSuper"]),
        ("B2/S34H", &["B2/S34HHistory"]),
        (
            "R5,C0,M1,S34..58,B34..45,NM",
            &[
                "Bosco's Rule",
                "r5b34t45s34t58",
                "R5,C0,M1,S34..58,B34..45,NMHistory",
            ],
        ),
    ];
    for (canonical, others) in names {
        for text in others {
            assert_eq!(
                text.parse::<Rule>().map(|rule| rule.to_string()),
                Ok(canonical.into()),
                "{text}"
            );
        }
    }
    assert!(
        "/2/3History"
            .parse::<Rule>()
            .unwrap_err()
            .to_string()
            .contains("two states")
    );
    assert!("barrierSuper".parse::<Rule>().is_err());
}

#[test]
fn an_unknown_name_gets_its_nearest_matches() {
    for (typed, meant) in [
        ("HihgLife", "HighLife"),
        ("Day and Nite", "Day & Night"),
        ("barier", "barrier"),
    ] {
        let message = typed.parse::<Rule>().unwrap_err().to_string();
        assert!(
            message.contains(&format!("nearest names are {meant},")) && !message.contains("table"),
            "{message}"
        );
    }
}
