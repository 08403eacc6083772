//! Reading code by symbol: definitions, outlines and views, where a name leads, and where it is used.

mod annotate;
mod describe;
mod endpoint;
mod find;
mod frames;
mod jump;
mod outline;
mod unknown_name;
mod usage;
mod view;

pub use annotate::annotate;
pub use describe::{Description, brief_signature, describe, describe_file, signature};
pub use endpoint::{Endpoint, endpoint_named};
pub use find::{DefinitionMatches, Wanted, find};
pub use frames::file_of_frame;
pub use jump::{AskedName, Destination, HoverAnswer, hover, jump};
pub use outline::{Entry, Outline, outline};
pub use usage::{UsageAnswer, UseSite, usage};
pub use view::{Excerpt, View, excerpts};
