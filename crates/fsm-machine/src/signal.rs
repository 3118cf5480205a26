//! Signals, in the forms that a runtime takes.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use fsm_core::{Fields, Number, SignalId, Type};
use smol_str::SmolStr;

use crate::labels::Labels;
use crate::variant::Variant;

/// Something to send to a machine: a name, a generated signal enum, or a [`NamedSignal`]. Nothing
/// else can implement it.
///
/// A compiled machine takes its own enum as it is, and everything else by name. What it can never take
/// that way is [`Undeliverable`]. The functions of a loaded machine can read the payload, which for a generated enum
/// is the enum itself.
pub trait Signal {
    /// The signal's name.
    fn name(&self) -> &str;

    /// What it carries.
    fn payload(&self) -> Option<&dyn Any> {
        None
    }

    /// Tells of each field that an expression could read.
    #[doc(hidden)]
    fn each_field(&self, _tell: &mut dyn FnMut(&str, Number)) {}

    /// Its name, if that is all there is to it. For most signals this one dynamic call is all the checking that they need.
    #[doc(hidden)]
    fn bare_name(&self) -> Option<&str> {
        Some(self.name())
    }

    /// Whether it carries more than the fields that an expression could read.
    #[doc(hidden)]
    fn is_opaque(&self) -> bool {
        self.payload().is_some()
    }

    /// The name of its type, if it is a generated enum.
    #[doc(hidden)]
    fn enum_name(&self) -> Option<&'static str> {
        None
    }

    /// The same signal, in a form that can wait in a queue.
    fn into_queued(self) -> Queued
    where
        Self: Sized;
}

/// A signal that its machine could not take in any state, because of how it was sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undeliverable(Box<str>);

impl Undeliverable {
    pub(crate) fn new(reason: impl Into<Box<str>>) -> Self {
        Self(reason.into())
    }
}

/// The fields that a template declares for a signal from outside.
pub(crate) fn admit(
    signal: &dyn Signal,
    id: SignalId,
    labels: &dyn Labels,
) -> Result<Option<Fields>, Undeliverable> {
    if labels.shape().is_private(id) {
        return Err(private(signal.name()));
    }
    let mut fields = None;
    for (place, (name, ty)) in declared(id, labels).enumerate() {
        let mut value = None;
        signal.each_field(&mut |given, number| value = value.or((given == name).then_some(number)));
        let problem = || {
            let given = value.map(|it| format!(", and not {it}")).unwrap_or_default();
            Undeliverable::new(format!(
                "`{}` needs the field `{name}`, which is {}{given}",
                signal.name(),
                ty.with_article()
            ))
        };
        fields.get_or_insert_with(Fields::default)[place] =
            value.and_then(|it| it.to_type(ty)).ok_or_else(problem)?.bits();
    }
    Ok(fields)
}

/// Refuses what a signal carries if a template could neither read nor keep it.
pub(crate) fn refuse_surplus(
    signal: &dyn Signal,
    id: SignalId,
    labels: &dyn Labels,
) -> Result<(), Undeliverable> {
    let is_deferred = labels.shape().deferrals.iter().any(|it| it.signal == id);
    if is_deferred && signal.is_opaque() {
        return Err(Undeliverable::new(format!(
            "`{}` is deferred, and only the fields that `signals` declares can be kept of a payload",
            signal.name()
        )));
    }
    // Bound functions can read all of an enum, unless it has been kept.
    if !is_deferred && signal.enum_name().is_some() {
        return Ok(());
    }
    let mut surplus = None;
    signal.each_field(&mut |given, _| {
        if surplus.is_none() && declared(id, labels).all(|(name, _)| name != given) {
            surplus = Some(given.to_owned());
        }
    });
    let Some(given) = surplus else { return Ok(()) };
    let names: Vec<_> = declared(id, labels).map(|(name, _)| format!("`{name}`")).collect();
    let (name, has) =
        (signal.name(), if names.is_empty() { "none".into() } else { names.join(", ") });
    Err(Undeliverable::new(format!("`{name}` has no field `{given}`; `signals` declares {has}")))
}

fn declared(id: SignalId, labels: &dyn Labels) -> impl Iterator<Item = (&str, Type)> {
    (0..).map_while(move |place| labels.field(id, place))
}

#[cold]
pub(crate) fn private(name: &str) -> Undeliverable {
    Undeliverable::new(format!("`{name}` is private, so only the machine itself may raise it"))
}

impl fmt::Display for Undeliverable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the signal cannot be delivered: {}", self.0)
    }
}

impl std::error::Error for Undeliverable {}

macro_rules! text_signals {
    ($($text:ty),*) => {$(
        impl Signal for $text {
            fn name(&self) -> &str {
                self
            }

            fn into_queued(self) -> Queued {
                Queued::new(self.into(), None)
            }
        }
    )*};
}

text_signals!(&str, String, &String);

impl<S: Variant + Any + Send> Signal for S {
    fn name(&self) -> &str {
        Variant::name(self)
    }

    fn payload(&self) -> Option<&dyn Any> {
        Some(self)
    }

    fn each_field(&self, tell: &mut dyn FnMut(&str, Number)) {
        Variant::each_field(self, &mut |place, value, _| {
            tell(S::FIELDS[self.id().index()][place].0, value);
        });
    }

    fn bare_name(&self) -> Option<&str> {
        (!self.has_payload()).then(|| Variant::name(self))
    }

    fn is_opaque(&self) -> bool {
        self.has_payload()
            && (S::FIELDS.is_empty() || S::from_fields(self.id(), &Fields::default()).is_none())
    }

    fn enum_name(&self) -> Option<&'static str> {
        Some(std::any::type_name::<S>())
    }

    fn into_queued(self) -> Queued {
        let (name, enum_name) = (SmolStr::new_static(Variant::name(&self)), self.enum_name());
        let mut fields = Vec::new();
        Signal::each_field(&self, &mut |name, value| fields.push((name.into(), value)));
        Queued {
            fields,
            enum_name,
            is_opaque: self.is_opaque(),
            ..Queued::new(name, self.has_payload().then(|| Box::new(self) as _))
        }
    }
}

/// A signal's name, its fields, and perhaps a payload of any type for the functions of a loaded machine. It
/// converts from a string.
#[derive(Clone, Debug)]
pub struct NamedSignal {
    name: SmolStr,
    fields: Vec<(SmolStr, Number)>,
    payload: Option<Arc<dyn Any + Send + Sync>>,
}

impl NamedSignal {
    /// The signal with this name.
    #[must_use]
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), fields: Vec::new(), payload: None }
    }

    /// Gives a value to one of the fields that the template's `signals` declares, in either engine.
    #[must_use]
    pub fn with_field(mut self, name: &str, value: impl Into<Number>) -> Self {
        self.fields.retain(|(earlier, _)| earlier != name);
        self.fields.push((name.into(), value.into()));
        self
    }

    /// Adds a payload, which bound functions read with `cx.fsm.payload::<T>()`.
    #[must_use]
    pub fn with_payload<T: Any + Send + Sync>(self, payload: T) -> Self {
        Self { payload: Some(Arc::new(payload)), ..self }
    }
}

impl<S: AsRef<str> + ?Sized> From<&S> for NamedSignal {
    fn from(name: &S) -> Self {
        Self::new(name.as_ref())
    }
}

impl Signal for NamedSignal {
    fn name(&self) -> &str {
        &self.name
    }

    fn payload(&self) -> Option<&dyn Any> {
        self.payload.as_deref().map(|payload| payload as _)
    }

    fn each_field(&self, tell: &mut dyn FnMut(&str, Number)) {
        self.fields.iter().for_each(|(name, value)| tell(name, *value));
    }

    fn bare_name(&self) -> Option<&str> {
        (self.fields.is_empty() && self.payload.is_none()).then(|| self.name())
    }

    fn into_queued(self) -> Queued {
        Queued {
            is_opaque: self.is_opaque(),
            name: self.name,
            fields: self.fields,
            payload: self.payload.map(Payload::Shared),
            enum_name: None,
        }
    }
}

/// A signal that can wait in the queue of requests.
pub struct Queued {
    name: SmolStr,
    fields: Vec<(SmolStr, Number)>,
    payload: Option<Payload>,
    enum_name: Option<&'static str>,
    is_opaque: bool,
}

enum Payload {
    Owned(Box<dyn Any + Send>),
    Shared(Arc<dyn Any + Send + Sync>),
}

impl Queued {
    fn new(name: SmolStr, payload: Option<Box<dyn Any + Send>>) -> Self {
        let payload = payload.map(Payload::Owned);
        Self { name, fields: Vec::new(), payload, enum_name: None, is_opaque: false }
    }

    /// A signal as a recording holds it.
    #[doc(hidden)]
    #[must_use]
    pub fn from_parts(
        name: &str,
        fields: Vec<(SmolStr, Number)>,
        payload: Option<Box<dyn Any + Send>>,
        enum_name: Option<&'static str>,
        is_opaque: bool,
    ) -> Self {
        Self { fields, enum_name, is_opaque, ..Self::new(name.into(), payload) }
    }
}

impl Signal for Queued {
    fn name(&self) -> &str {
        &self.name
    }

    fn payload(&self) -> Option<&dyn Any> {
        self.payload.as_ref().map(|payload| match payload {
            Payload::Owned(payload) => &**payload as &dyn Any,
            Payload::Shared(payload) => &**payload,
        })
    }

    fn each_field(&self, tell: &mut dyn FnMut(&str, Number)) {
        self.fields.iter().for_each(|(name, value)| tell(name, *value));
    }

    fn bare_name(&self) -> Option<&str> {
        (self.fields.is_empty() && self.payload.is_none()).then(|| self.name())
    }

    fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    fn enum_name(&self) -> Option<&'static str> {
        self.enum_name
    }

    fn into_queued(self) -> Self {
        self
    }
}

impl fmt::Debug for Queued {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
