//! Questions about a counted document, asked by path.

use crate::{
    Document, Geojson, Layout, Path, Step, Type,
    tally::{Node, NodeId, Tree},
};

pub(super) struct Outline<'a> {
    pub(super) document: &'a Document,
    pub(super) tree: &'a Tree,
    /// The document is one object.
    pub(super) is_one_object: bool,
    pub(super) shows_values: bool,
}

/// A path that the document has.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    outline: &'a Outline<'a>,
    pub(super) id: NodeId,
}

impl<'a> Outline<'a> {
    pub(super) fn new(document: &'a Document, layout: Layout, tree: &'a Tree, shows_values: bool) -> Self {
        let is_lone_text = layout == Layout::Sequence && tree.record_count() == 1 && tree.bare_records.is_none();
        Self { document, tree, is_one_object: tree.has_one_record || is_lone_text, shows_values }
    }

    pub(super) fn at(&self, id: NodeId) -> At<'_> {
        At { outline: self, id }
    }

    pub(super) fn root(&self) -> At<'_> {
        self.at(NodeId::ROOT)
    }

    /// Every path that a pattern takes: a `*` in it stands for an object's entries, or for its keys if it has none.
    pub(super) fn matches(&self, steps: &[Step]) -> Vec<At<'_>> {
        steps.iter().fold(vec![self.root()], |found, wanted| {
            found.into_iter().flat_map(|at| at.children_taken_by(wanted)).collect()
        })
    }

    pub(super) fn geojson(&self) -> Geojson {
        let holds = |node: &Node| node.geo.as_ref().is_some_and(|geo| geo.any_whole());
        match self.tree.nodes.iter().position(holds) {
            Some(0) if self.is_one_object => Geojson::Root,
            Some(_) => Geojson::Embedded,
            None => Geojson::None,
        }
    }
}

impl<'a> At<'a> {
    pub(super) fn node(self) -> &'a Node {
        &self.outline.tree[self.id]
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.outline.tree.children(self.id).map(move |id| Self { id, ..self })
    }

    fn children_taken_by(self, wanted: &Step) -> Vec<Self> {
        match self.children().find(|child| child.place.step == Step::Entry) {
            Some(entries) if *wanted == Step::Entry => vec![entries],
            _ => self.children().filter(|child| wanted.takes(&child.place.step)).collect(),
        }
    }

    /// Follows keys with dots between them, each with `[]` after it for its items: `meta.view.columns[]`.
    pub(super) fn get(self, path: &str) -> Option<Self> {
        let follow = |child: Self| {
            let key = child.key()?;
            // The bytes are compared last, since that is a call.
            match path.as_bytes().get(key.len()..)? {
                [] if path == key => Some(child),
                b"[]" if path.starts_with(key) => child.item(),
                [b'.', ..] => child.get(&path.strip_prefix(key)?[1..]),
                [b'[', b']', b'.', ..] => child.item()?.get(&path.strip_prefix(key)?[3..]),
                _ => None,
            }
        };
        self.children().find_map(follow)
    }

    pub(super) fn item(self) -> Option<Self> {
        self.children().find(|child| child.place.step == Step::Item)
    }

    pub(super) fn has(self, path: &str, kind: Type) -> bool {
        self.get(path).is_some_and(|at| at.seen(kind).any())
    }

    pub(super) fn is_true(self, path: &str) -> bool {
        self.get(path).is_some_and(|at| at.counts.trues > 0)
    }

    /// The first string at a path, cut short if it is long.
    pub(super) fn text(self, path: &str) -> Option<String> {
        Some(self.outline.document.scalar_at(self.get(path)?.seen(Type::String).first()?, 200).ok()?.into())
    }

    /// The first number at a path.
    pub(super) fn number(self, path: &str) -> Option<f64> {
        self.outline.document.scalar_at(self.get(path)?.seen(Type::Number).first()?, 40).ok()?.parse().ok()
    }

    /// Whether these are the items of arrays that all have one length, or the arcs of a topology.
    pub(super) fn is_tuple_or_arcs(self) -> bool {
        let mut line = self.outline.tree.line(self.id);
        let parent = line.clone().nth(1).filter(|_| self.place.step == Step::Item);
        parent.is_some_and(|arrays| {
            let lengths = arrays.counts.array_lengths.0;
            (lengths.min == lengths.max && arrays.count(Type::Array) > 1) || line.find_map(Node::key) == Some("arcs")
        })
    }

    /// The values here and below.
    pub(super) fn weight(self) -> u64 {
        let (mut total, mut pending) = (0, vec![self]);
        while let Some(at) = pending.pop() {
            total += at.value_count();
            pending.extend(at.children());
        }
        total
    }

    pub(super) fn path(self) -> Path {
        let line = self.outline.tree.line(self.id).take(self.place.depth.into());
        let mut steps: Vec<Step> = line.map(|node| node.place.step.clone()).collect();
        steps.reverse();
        Path(steps)
    }
}

impl std::ops::Deref for At<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.node()
    }
}
