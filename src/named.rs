//! Enums whose variants have a name on the command line and in JSON.

/// Declares an enum with `ALL`, `name`, `Display` and a case-blind `FromStr`.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $type:ident as $what:literal {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $visibility enum $type {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $type {
            /// Every choice.
            $visibility const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name used on the command line.
            $visibility fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let mut choices = Self::ALL.iter().copied();
                choices.find(|choice| choice.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
                    let names = [$($name),+].join(", ");
                    $crate::Error::input(format!("unknown {} {text:?}; choose from {names}", $what))
                })
            }
        }
    };
}
pub(crate) use named_enum;
