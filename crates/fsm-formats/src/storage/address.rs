//! Storage ids, and the `uses` strings that start with one.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::address_error::AddressError;
use super::path::NbtPath;

/// Where a value is in [`Storage`](super::Storage): a `uses` string such as `my_pack:fsm lamp`.
/// With no path, it is the root of its storage id.
///
/// Addresses are displayed and compared in a canonical form, and are cheap to clone.
///
/// ```
/// # use fsm_formats::{Address, AddressError};
/// let address: Address = r#"fsm  "mobs"[{name:guard}]"#.parse()?;
/// assert_eq!(address.to_string(), r#"minecraft:fsm mobs[{name: "guard"}]"#);
/// # Ok::<(), AddressError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    id: StorageId,
    path: NbtPath,
}

impl Address {
    /// The address of `path` under `id`.
    #[must_use]
    pub fn new(id: StorageId, path: NbtPath) -> Self {
        Self { id, path }
    }

    /// The part before the space.
    #[must_use]
    pub fn id(&self) -> &StorageId {
        &self.id
    }

    /// The part after the space.
    #[must_use]
    pub fn path(&self) -> &NbtPath {
        &self.path
    }
}

impl From<StorageId> for Address {
    fn from(id: StorageId) -> Self {
        Self::new(id, NbtPath::default())
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = text.trim();
        let (id, path) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let path = path.trim_start();
        let id = id.parse().map_err(|error: AddressError| error.within(text, 0))?;
        let path_start = text.len() - path.len();
        let path = path.parse().map_err(|error: AddressError| error.within(text, path_start))?;
        Ok(Self { id, path })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.id, if self.path.is_root() { "" } else { " " }, self.path)
    }
}

/// The name of one root compound, such as `my_pack:fsm`. The namespace defaults to `minecraft`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StorageId(Arc<str>);

impl StorageId {
    /// The id of a valid `name` in the default namespace.
    pub(crate) fn vanilla(name: &str) -> Self {
        Self(format!("minecraft:{name}").into())
    }

    /// The whole id, with its namespace.
    #[must_use]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The part before the colon.
    #[must_use]
    pub fn namespace(&self) -> &str {
        self.0.split_once(':').unwrap_or_default().0
    }

    /// The part after the colon.
    #[must_use]
    pub fn name(&self) -> &str {
        self.0.split_once(':').unwrap_or_default().1
    }
}

impl FromStr for StorageId {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        if text.is_empty() {
            return Err(AddressError::new(text, 0, "expected a storage id, such as `my_pack:fsm`"));
        }
        let (namespace, name) = text.split_once(':').unwrap_or(("", text));
        let name_start = text.len() - name.len();
        let is_allowed = |&(at, c): &(usize, char)| match c {
            'a'..='z' | '0'..='9' | '_' | '-' | '.' => true,
            ':' => at < name_start,
            '/' => at >= name_start,
            _ => false,
        };
        if let Some((at, c)) = text.char_indices().find(|pair| !is_allowed(pair)) {
            let cause = format!(
                "{c:?} cannot stand here; a storage id is `namespace:name`, in lower-case letters, \
                 digits, `_`, `-` and `.`, and a space comes before the path"
            );
            return Err(AddressError::new(text, at, cause));
        }
        let namespace = if namespace.is_empty() { "minecraft" } else { namespace };
        Ok(Self(format!("{namespace}:{name}").into()))
    }
}

impl fmt::Display for StorageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
