//! What the feature `behavior` adds to loaded templates.

mod blackboard;
mod blackboard_text;
mod trees;
