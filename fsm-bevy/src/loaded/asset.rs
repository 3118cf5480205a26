//! Template files as assets.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::PathBuf;

use bevy_app::{App, Plugin};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, AssetPath, AssetServer, AsyncReadExt, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use fsm_runtime::template::files::{self, Contents, Functions};
use fsm_runtime::template::{Diagnostic, MAX_INPUT_BYTES, Value};

/// A template, from a file of any format or from a [`Value`].
///
/// A file that holds several, such as a zipped datapack, has each under its address as a label:
/// `"castle.fsm.zip#castle:ai guard"`. With a label Bevy picks the loader by extension alone, so
/// the name must end in `.snbt` or `.mcfunction`, or have `.fsm` before its extension.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct MachineTemplate {
    /// The error says that there are several, or none.
    pub(crate) value: Result<Value, Diagnostic>,
    pub(crate) functions: Functions,
    /// Its own file, and those that it imports.
    pub(crate) sources: Vec<SourceFile>,
}

/// A file, with a hash of what it held when it was read.
pub(crate) type SourceFile = (AssetPath<'static>, u64);

fn source_file(path: AssetPath<'static>, bytes: &[u8]) -> SourceFile {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    (path, hasher.finish())
}

impl From<Value> for MachineTemplate {
    fn from(value: Value) -> Self {
        Self { value: Ok(value), functions: Functions::default(), sources: Vec::new() }
    }
}

#[derive(TypePath)]
struct Loader;

impl AssetLoader for Loader {
    type Asset = MachineTemplate;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<MachineTemplate, BevyError> {
        let mut bytes = Vec::new();
        reader.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        let mut sources = vec![source_file(context.path().clone_owned(), &bytes)];
        let contents = parse(&bytes, context, &mut sources).await?;
        if contents.diagnostics().prevents_start() {
            return Err(contents.diagnostics().clone().into());
        }
        contents.diagnostics().iter().for_each(|problem| log::warn!("{problem}"));
        let template = |value| MachineTemplate {
            value,
            functions: contents.functions().clone(),
            sources: sources.clone(),
        };
        for found in contents.templates() {
            if let Some(address) = found.address {
                context.add_labeled_asset(address.to_string(), template(Ok(found.value.clone())));
            }
        }
        Ok(template(contents.template(None)))
    }

    /// Other extensions work wherever Bevy knows the type of asset that is asked for, and there is no
    /// label.
    fn extensions(&self) -> &[&str] {
        &[
            "snbt",
            "mcfunction",
            "fsm.nbt",
            "fsm.dat",
            "fsm.json",
            "fsm.jsonc",
            "fsm.csv",
            "fsm.tsv",
            "fsm.mmd",
            "fsm.md",
            "fsm.zip",
        ]
    }
}

/// Parsing cannot wait for a file, so it starts over with each that it turns out to import. Bevy loads the asset again when one changes.
async fn parse(
    bytes: &[u8],
    context: &mut LoadContext<'_>,
    sources: &mut Vec<SourceFile>,
) -> Result<Contents, Diagnostic> {
    let (own, mut imports) =
        (context.path().clone_owned(), HashMap::<PathBuf, Result<Vec<u8>, String>>::new());
    loop {
        let mut unread = None;
        let contents = files::parse_with(&own.path().display().to_string(), bytes, |path| {
            let read = imports.get(path).ok_or_else(|| {
                unread = Some(path.to_owned());
                io::ErrorKind::WouldBlock
            })?;
            read.clone().map_err(io::Error::other)
        });
        let Some(path) = unread else { return contents };
        let asset = AssetPath::from_path_buf(path.clone()).with_source(own.source().clone_owned());
        let read = context.read_asset_bytes(asset.clone()).await;
        sources.extend(read.iter().map(|bytes| source_file(asset.clone(), bytes)));
        imports.insert(path, read.map_err(|cause| cause.to_string()));
    }
}

/// What all vocabularies share.
pub(crate) struct TemplatePlugin;

impl Plugin for TemplatePlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<AssetServer>(),
            "add `LoadedPlugin` after Bevy's `AssetPlugin`, which is one of the `DefaultPlugins`"
        );
        app.init_asset::<MachineTemplate>().register_asset_loader(Loader);
    }
}
