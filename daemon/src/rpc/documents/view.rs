//! A snapshot as one editor counts it: from its cursor to a name, and from places and symbols to its ranges.

use std::sync::Arc;

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::ruler::{BYTE_ORDER_MARK, Ruler, unit_named};
use crate::documents::{FollowedLink, NameAtCursor, name_at};
use crate::lsp::Encoding;
use crate::model::{RelPath, Span};
use crate::navigate::{self, EdgeEnd};
use crate::rpc::request::{answer_with, invalid};
use crate::servers::Servers;
use crate::workspace::{Changed, Definition, File, Registry, Snapshot};

pub(super) struct EditorView<'a> {
    pub snapshot: &'a Snapshot,
    pub servers: Servers<'a>,
    unit: Encoding,
    /// The buffers that begin with a byte order mark.
    marked: Vec<RelPath>,
}

pub(super) async fn answer_editor<T: Send + 'static>(
    registry: &Arc<Registry>,
    editor: Option<pb::EditorState>,
    work: impl Fn(&EditorView) -> Result<T, Status> + Send + 'static,
) -> Result<(T, Option<pb::Freshness>), Status> {
    let pb::EditorState { workspace_root, buffers, encoding, syntax_only } = editor.unwrap_or_default();
    let unit = unit_named(&encoding).map_err(invalid)?;
    let marked = buffers.iter().filter(|it| it.text.starts_with(BYTE_ORDER_MARK));
    let marked = Vec::from_iter(marked.map(|it| it.path.clone()));
    let (response, freshness) = answer_with(registry, &workspace_root, buffers, move |snapshot| {
        let marked = marked.iter().filter_map(|path| snapshot.root().relativize(path).ok()).collect();
        work(&EditorView { snapshot, servers: Servers::unless(syntax_only, snapshot), unit, marked })
    })
    .await?;
    Ok((response, Some(freshness)))
}

pub(super) fn not_found(error: impl ToString) -> Status {
    Status::not_found(error.to_string())
}

impl EditorView<'_> {
    /// None if no name stands at the cursor's position.
    pub fn name_at(&self, cursor: &pb::Cursor) -> Result<Option<(File, NameAtCursor)>, Status> {
        let file = self.snapshot.locate_anywhere(&cursor.path).map_err(not_found)?;
        let offset = self.measure(&file, |ruler| ruler.offset(cursor.position.unwrap_or_default()));
        let name = offset.and_then(|offset| name_at(self.snapshot, &file, offset)).map_err(not_found)?;
        Ok(name.map(|name| (file, name)))
    }

    pub fn range(&self, file: &File, span: Span) -> Result<pb::Range, Changed> {
        self.measure(file, |ruler| ruler.range(span))
    }

    /// Leaves out those in a file that is changing, which the answer's freshness names.
    pub fn links(&self, links: impl IntoIterator<Item = FollowedLink>) -> Vec<pb::Link> {
        links.into_iter().filter_map(|link| self.link(link).ok()).collect()
    }

    pub fn symbol(&self, definition: &Definition, signature: String) -> Result<pb::PlacedSymbol, Changed> {
        let (file, symbol, qualified) = (&definition.file, definition.symbol(), definition.qualified_name());
        let (span, name) = (symbol.span, symbol.name_span);
        let whole = Span { start: span.start.min(name.start), end: span.end.max(name.end) };
        Ok(pb::PlacedSymbol {
            name: symbol.name.to_string(),
            container: qualified.strip_suffix(symbol.name.as_str()).unwrap_or_default().trim_end_matches('.').into(),
            kind: symbol.kind.as_str().into(),
            handle: definition.handle().to_string(),
            path: file.path.to_string(),
            range: Some(self.range(file, whole)?),
            name_range: Some(self.range(file, name)?),
            signature,
            depth: 0,
            is_test: definition.is_test(),
        })
    }

    fn link(&self, FollowedLink { place, evidence, far_end }: FollowedLink) -> Result<pb::Link, Changed> {
        let symbol = far_end.map(|end| match end {
            EdgeEnd::Symbol(definition) => self.symbol(&definition, navigate::signature(self.snapshot, &definition)),
            EdgeEnd::File(file) => self.file(&file),
        });
        Ok(pb::Link {
            path: place.file.path.to_string(),
            range: Some(self.range(&place.file, place.span)?),
            evidence: evidence.as_str().into(),
            is_lead: evidence.is_lead(),
            symbol: symbol.transpose()?,
        })
    }

    fn file(&self, file: &File) -> Result<pb::PlacedSymbol, Changed> {
        Ok(pb::PlacedSymbol {
            name: file.path.file_name().into(),
            kind: "file".into(),
            handle: file.handle().to_string(),
            path: file.path.to_string(),
            range: Some(self.range(file, Span { start: 0, end: u32::MAX })?),
            name_range: Some(self.range(file, Span::default())?),
            ..pb::PlacedSymbol::default()
        })
    }

    fn measure<T>(&self, file: &File, read: impl FnOnce(Ruler) -> T) -> Result<T, Changed> {
        let text = self.snapshot.text(file)?;
        Ok(read(Ruler { text: &text, unit: self.unit, has_mark: self.marked.contains(&file.path) }))
    }
}
