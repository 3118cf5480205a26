//! The run-to-completion kernel that compiled and loaded machines share.

#![no_std]
