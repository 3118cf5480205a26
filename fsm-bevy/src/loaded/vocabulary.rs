//! The functions that templates are bound to.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::{LoadedTemplate, Orphans, Reload};

use crate::Params;

/// The commands and predicates that some templates may use. An entity can have one loaded machine
/// for each vocabulary.
///
/// Implement it for a type from [`fsm_vocabulary!`](crate::fsm_vocabulary), and compiled machines can use the same functions.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// fsm_vocabulary! {
///     Villager for Commands<'_, '_> {
///         entity: Entity,
///         commands: { "vanish": |cx| {
///             let me = cx.me();
///             cx.entity(me).despawn();
///         } },
///     }
/// }
///
/// impl Vocabulary for Villager {
///     type Param = Commands<'static, 'static>;
///
///     fn bind(bindings: &mut Bindings<Self>) {
///         *bindings = Self::bindings();
///     }
/// }
///
/// fn plugin(app: &mut App) {
///     app.add_plugins(LoadedPlugin::<Villager>::default()).add_systems(Startup, spawn);
/// }
///
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(StateMachine::<Loaded<Villager>>::load(assets.load("baker.snbt")));
/// }
/// # fn main() {}
/// ```
pub trait Vocabulary: Sized + Send + Sync + 'static {
    /// The system parameter that its functions take, with `'static` for its lifetimes.
    type Param: SystemParam + 'static;

    /// Binds the functions by name. For a type from `fsm_vocabulary!`, write `*bindings = Self::bindings()`.
    fn bind(bindings: &mut Bindings<Self>);

    /// What a hot reload does with a machine whose state is gone. By default it keeps the states
    /// that remain.
    fn reload() -> Reload {
        Orphans::KeepTheRest.into()
    }
}

/// The functions of a [`Vocabulary`].
pub type Bindings<V> = fsm_runtime::Bindings<Params<<V as Vocabulary>::Param>, Entity>;

/// A template that is bound to a vocabulary.
pub(super) type Bound<V> = LoadedTemplate<Params<<V as Vocabulary>::Param>, Entity>;
