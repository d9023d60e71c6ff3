//! Versions such as `v1beta2`, in the order in which an API goes through them.

use super::Object;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stability {
    Alpha,
    Beta,
    Stable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ApiVersion {
    major: u16,
    stability: Stability,
    minor: u16,
}

impl ApiVersion {
    /// Comes before every real version.
    pub const EARLIEST: Self = Self { major: 0, stability: Stability::Alpha, minor: 0 };
    pub const V1ALPHA2: Self = Self::first(Stability::Alpha, 2);
    pub const V1ALPHA8: Self = Self::first(Stability::Alpha, 8);
    pub const V1BETA1: Self = Self::first(Stability::Beta, 1);
    pub const V1BETA2: Self = Self::first(Stability::Beta, 2);
    pub const V1BETA3: Self = Self::first(Stability::Beta, 3);

    const fn first(stability: Stability, minor: u16) -> Self {
        Self { major: 1, stability, minor }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('v')?;
        let (major, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let (stability, minor) = match (rest.strip_prefix("alpha"), rest.strip_prefix("beta")) {
            (Some(minor), _) => (Stability::Alpha, minor.parse().ok()?),
            (_, Some(minor)) => (Stability::Beta, minor.parse().ok()?),
            _ if rest.is_empty() => (Stability::Stable, 0),
            _ => return None,
        };
        Some(Self { major: major.parse().ok()?, stability, minor })
    }
}

impl Object {
    /// A malformed version counts as the earliest. No provider reads such an object.
    pub(crate) fn api_version(&self) -> ApiVersion {
        ApiVersion::parse(&self.version).unwrap_or(ApiVersion::EARLIEST)
    }
}

#[cfg(test)]
mod tests {
    use super::ApiVersion;

    #[test]
    fn versions_are_ordered_by_number_and_stability() {
        let ascending = ["v1alpha2", "v1alpha10", "v1beta1", "v1beta2", "v1", "v2alpha1", "v2"];
        let parsed = ascending.map(ApiVersion::parse);
        assert!(parsed.iter().all(Option::is_some));
        assert!(parsed.is_sorted_by(|earlier, later| earlier < later));
    }

    #[test]
    fn other_text_is_no_version() {
        for text in ["", "1", "v", "vbeta1", "v1beta", "v1gamma1", "${VERSION}"] {
            assert_eq!(ApiVersion::parse(text), None, "{text}");
        }
    }
}
