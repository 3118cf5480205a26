//! Commands and predicates as raw text.

use super::caller::Caller;

/// A context that gives meaning to the text of commands and predicates, as a Minecraft server does.
///
/// A compiled machine needs this only if its template has quoted commands or predicates.
///
/// ```
/// use fsm_runtime::{Caller, Host, fsm};
///
/// struct Server(Vec<String>);
///
/// impl Host for Server {
///     fn command(&mut self, command: &str, _: &mut Caller<'_>) -> bool {
///         self.0.push(command.to_owned());
///         true
///     }
///
///     fn predicate(&self, id: &str, _: &Caller<'_>) -> bool {
///         id == "demo:is_night"
///     }
/// }
///
/// fsm! {
///     Lamp for Server {
///         initial: Off,
///         states: [
///             { name: Off, transitions: [{ when: "demo:is_night", to: On }] },
///             { name: On, on_enter: "say lit", final: true },
///         ],
///     }
/// }
///
/// let mut server = Server(Vec::new());
/// Lamp::start(&mut server).tick(&mut server);
/// assert_eq!(server.0, ["say lit"]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot run quoted commands and predicates",
    note = "implement `Host<{E}>` for it, or write a closure or a function's path here",
    note = "if it is a host for your own entity type, add `entity: YourType` to the template"
)]
pub trait Host<E = ()> {
    /// Runs a command, and tells whether it succeeded.
    fn command(&mut self, command: &str, caller: &mut Caller<'_, E>) -> bool;

    /// Tells whether a predicate holds.
    fn predicate(&self, id: &str, caller: &Caller<'_, E>) -> bool;
}
