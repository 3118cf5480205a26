//! "Did you mean …?"

/// Finds the name that a misspelling was meant to be.
///
/// All of one suggester's searches share a budget, so a huge input that is full of mistakes
/// loses its later suggestions instead of taking quadratic time.
#[derive(Debug)]
pub struct Suggester {
    /// Pairs of characters that may still be compared.
    budget: usize,
}

impl Default for Suggester {
    fn default() -> Self {
        Self { budget: 20_000_000 }
    }
}

impl Suggester {
    /// The candidate nearest to `name`, if any is near. Letter case does not count.
    pub fn nearest<'a>(
        &mut self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        // A `dyn Iterator` would compile all of its methods for each caller.
        let mut candidates = candidates.into_iter();
        self.search(name, &mut || candidates.next())
    }

    fn search<'a>(
        &mut self,
        name: &str,
        next: &mut dyn FnMut() -> Option<&'a str>,
    ) -> Option<&'a str> {
        let name = name.to_lowercase();
        let mut tolerance = name.chars().count().max(3) / 3;
        let mut nearest = None;
        while let Some(candidate) = next() {
            self.budget = self.budget.checked_sub((name.len() + 4) * (candidate.len() + 4))?;
            let distance = strsim::osa_distance(&name, &candidate.to_lowercase());
            if distance < tolerance || distance == tolerance && nearest.is_none() {
                (nearest, tolerance) = (Some(candidate), distance);
            }
        }
        nearest
    }
}

/// Whether a word is so near a known one that it can only be a misspelling of that.
#[doc(hidden)]
#[must_use]
pub fn is_near_miss(word: &str, known: &str) -> bool {
    word.chars().count() >= 5 && strsim::osa_distance(&word.to_lowercase(), known) <= 1
}

#[cfg(test)]
mod tests {
    use super::Suggester;

    #[test]
    fn suggests_only_what_is_near() {
        let nearest = |name| Suggester::default().nearest(name, ["Alert", "Attack", "end"]);
        assert_eq!(nearest("Alret"), Some("Alert"));
        assert_eq!(nearest("ATTACK"), Some("Attack"));
        assert_eq!(nearest("ned"), Some("end"));
        assert_eq!(nearest("nowhere"), None);
    }
}
