//! A template's `with`, and the parts that it is for.

use super::{Compound, Data, Field, Value};

impl Value {
    /// This template with arguments for its `params`, or for those of the part that it is a variant of. They replace any of
    /// the same names in its own `with`.
    ///
    /// ```
    /// use fsm_value::{Value, snbt};
    ///
    /// let grunt = snbt::parse("grunt.snbt", "{ params: { health: 10 }, initial: a, states: [{ name: a }] }")?;
    /// let boss = grunt.with_arguments([("health", Value::from(500))]);
    /// assert_eq!(boss.get("with").and_then(|it| it.get("health")), Some(&500.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_arguments<'a>(self, arguments: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        self.with_fields(arguments.into_iter().map(|(name, value)| Field::new(name, value)))
    }

    /// Whether two templates have the same `parts` and `subtrees`, their own and those that they have imported.
    #[must_use]
    pub fn has_parts_of(&self, other: &Self) -> bool {
        ["parts", "subtrees", "import"].iter().all(|key| self.get(key) == other.get(key))
    }

    /// As [`with_arguments`](Self::with_arguments), for arguments whose names have places.
    #[doc(hidden)]
    #[must_use]
    pub fn with_fields(mut self, arguments: impl Iterator<Item = Field>) -> Self {
        if let Data::Compound(fields) = &mut self.data {
            let own = fields.remove("with").map(|it| it.value);
            let own = own.iter().flat_map(Self::fields).cloned();
            fields.insert(Field::new("with", own.chain(arguments).collect::<Compound>()));
        }
        self
    }
}
