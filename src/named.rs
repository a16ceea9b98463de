//! Gives an enum the names that its variants have on the command line and in JSON.

/// Adds `ALL`, `name` and a case-insensitive `FromStr` to an enum that derives strum's
/// `VariantArray` and `IntoStaticStr`. `ALL` and `name` are inherent items, so that callers need no
/// trait of strum's. `$what` is the noun for the enum in error messages.
macro_rules! impl_names {
    ($type:ident, $what:literal) => {
        impl $type {
            /// All the variants, in the order of their declaration.
            pub const ALL: &'static [Self] = <Self as strum::VariantArray>::VARIANTS;

            /// Returns the name that this variant has on the command line.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let names: Vec<&str> = Self::ALL.iter().map(|choice| choice.name()).collect();
                let index = names
                    .iter()
                    .position(|name| name.eq_ignore_ascii_case(text.trim()));
                let unknown = || {
                    format!(
                        "unknown {} {text:?}; choose from {}",
                        $what,
                        names.join(", ")
                    )
                };
                index
                    .map(|index| Self::ALL[index])
                    .ok_or_else(|| $crate::Error::input(unknown()))
            }
        }
    };
}
pub(crate) use impl_names;
