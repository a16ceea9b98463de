use soupglass::Rule;

#[test]
fn every_spelling_gives_the_canonical_rule() {
    let spellings = [
        (
            "B3/S23",
            &["b3s23", "S23/B3", "s23b3", "23/3", "B3 / S32", "B3_S23", "Life", "LIFE", "Conway's Life", "LifeHistory"]
                [..],
        ),
        ("B36/S23", &["HighLife", "high life", "23/36"]),
        ("B234/S", &["B234", "/234", "b234/"]),
        ("B2/S", &["Seeds"]),
        ("B/S012", &["S012", "012/"]),
        ("B3678/S34678", &["Day & Night", "DayAndNight"]),
        ("barrier-porous", &["Barrier-Porous"]),
    ];
    for (canonical, others) in spellings {
        for text in others.iter().chain([&canonical]) {
            assert_eq!(text.parse::<Rule>().map(|rule| rule.to_string()), Ok(canonical.into()), "{text}");
        }
    }
}

#[test]
fn other_families_are_refused_by_name() {
    let refusals = [
        ("Generations", &["345/2/4", "/2/3", "B2/S/C3", "B2/S345/4", "g3b2s"][..]),
        ("non-totalistic", &["B2-a/S12", "B3_S23-a4ei6", "b2ce3s23"]),
        ("hexagonal", &["B2/S34H", "34/2h"]),
        ("von Neumann", &["B13/S012V"]),
        ("Larger than Life", &["R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58"]),
        ("Wolfram", &["W110"]),
        ("neighbour count 9", &["B39/S23"]),
        ("unknown rule", &["WireWorld", "", "23", "Banks-I"]),
    ];
    for (cause, rules) in refusals {
        for text in rules {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
