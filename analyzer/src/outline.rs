//! Questions about a counted document, asked by path.

use crate::{
    Document, Geojson, Layout, Path, Step, Type,
    formats::topojson,
    tally::{Node, NodeId, Tree},
};

/// Characters of a string that are read: enough for a server's message.
const LONGEST_TEXT: usize = 200;
/// Characters of a number that are read: more than a double has.
const LONGEST_NUMBER: usize = 40;

/// A document and the tree of its paths.
pub(crate) struct Outline<'a> {
    pub(crate) document: &'a Document,
    pub(crate) tree: &'a Tree,
    pub(crate) layout: Layout,
    /// The document is one object.
    pub(crate) is_one_object: bool,
    pub(crate) shows_values: bool,
}

/// A path that the document has.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    outline: &'a Outline<'a>,
    pub(crate) id: NodeId,
}

impl<'a> Outline<'a> {
    pub(crate) fn new(document: &'a Document, layout: Layout, tree: &'a Tree, shows_values: bool) -> Self {
        let is_lone_text = layout == Layout::Sequence && tree.record_count() == 1 && tree.bare_records.is_none();
        Self { document, tree, layout, is_one_object: tree.has_one_record || is_lone_text, shows_values }
    }

    pub(crate) fn at(&self, id: NodeId) -> Cursor<'_> {
        Cursor { outline: self, id }
    }

    pub(crate) fn root(&self) -> Cursor<'_> {
        self.at(NodeId::ROOT)
    }

    /// Every path that a pattern takes: a `*` in it stands for an object's entries, or for its keys if it has none.
    pub(crate) fn matches(&self, steps: &[Step]) -> Vec<Cursor<'_>> {
        steps.iter().fold(vec![self.root()], |found, wanted| {
            found.into_iter().flat_map(|at| at.children_taken_by(wanted)).collect()
        })
    }

    pub(crate) fn geojson(&self) -> Geojson {
        let holds = |node: &Node| node.geo.as_ref().is_some_and(|geo| geo.any_whole());
        match self.tree.nodes.iter().position(holds) {
            Some(0) if self.is_one_object => Geojson::Root,
            Some(_) => Geojson::Embedded,
            None => Geojson::None,
        }
    }
}

impl<'a> Cursor<'a> {
    pub(crate) fn outline(self) -> &'a Outline<'a> {
        self.outline
    }

    pub(crate) fn node(self) -> &'a Node {
        &self.outline.tree[self.id]
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.outline.tree.children(self.id).map(move |id| Self { id, ..self })
    }

    fn children_taken_by(self, wanted: &Step) -> Vec<Self> {
        match self.children().find(|child| child.info.step == Step::Entry) {
            Some(entries) if *wanted == Step::Entry => vec![entries],
            _ => self.children().filter(|child| wanted.takes(&child.info.step)).collect(),
        }
    }

    /// Follows keys with dots between them, each with `[]` after it for its items: `meta.view.columns[]`.
    pub(crate) fn get(self, path: &str) -> Option<Self> {
        let member = |object: Self, key: &str| object.children().find(|child| child.key() == Some(key));
        path.split('.').try_fold(self, |object, step| match step.strip_suffix("[]") {
            Some(key) => member(object, key)?.item(),
            None => member(object, step),
        })
    }

    pub(crate) fn item(self) -> Option<Self> {
        self.children().find(|child| child.info.step == Step::Item)
    }

    /// The path of the items of these arrays, even if all are empty.
    pub(crate) fn items(self) -> Path {
        let mut path = self.path();
        path.0.push(Step::Item);
        path
    }

    /// The same for the arrays under a key, if there are any.
    pub(crate) fn items_of(self, key: &str) -> Option<Path> {
        self.get(key).filter(|member| member.seen(Type::Array).any()).map(Self::items)
    }

    /// Where the object at this path starts, if there is just one value here.
    pub(crate) fn only_object(self) -> Option<u64> {
        if self.id == NodeId::ROOT {
            return self.outline.is_one_object.then_some(self.outline.document.start);
        }
        self.seen(Type::Object).first().filter(|_| self.value_count() == 1)
    }

    /// The same for an array.
    pub(crate) fn only_array(self) -> Option<u64> {
        self.seen(Type::Array).first().filter(|_| self.value_count() == 1)
    }

    pub(crate) fn has(self, path: &str, kind: Type) -> bool {
        self.get(path).is_some_and(|at| at.seen(kind).any())
    }

    pub(crate) fn is_true(self, path: &str) -> bool {
        self.get(path).is_some_and(|at| at.counts.trues > 0)
    }

    /// The first string at a path, cut short if it is long.
    pub(crate) fn text(self, path: &str) -> Option<String> {
        self.get(path)?.first_text()
    }

    pub(crate) fn first_text(self) -> Option<String> {
        Some(self.outline.document.scalar_at(self.seen(Type::String).first()?, LONGEST_TEXT).ok()?.into())
    }

    pub(crate) fn first_number(self) -> Option<f64> {
        self.outline.document.scalar_at(self.seen(Type::Number).first()?, LONGEST_NUMBER).ok()?.parse().ok()
    }

    /// Whether these are the items of arrays that all have one length, or the arcs of a topology.
    pub(crate) fn is_tuple_or_arcs(self) -> bool {
        let mut line = self.outline.tree.line(self.id);
        let parent = line.clone().nth(1).filter(|_| self.info.step == Step::Item);
        parent.is_some_and(|arrays| {
            let lengths = arrays.counts.array_lengths.0;
            (lengths.min == lengths.max && arrays.count(Type::Array) > 1)
                || line.find_map(Node::key) == Some(topojson::ARCS)
        })
    }

    /// Whether this lies inside the positions of a geometry, which nest to a depth that its type decides.
    pub(crate) fn is_in_positions(self) -> bool {
        let is_in_arcs = || self.outline.tree.line(self.id).find_map(Node::key) == Some(topojson::ARCS);
        self.info.step == Step::Item && (self.info.in_coordinates || is_in_arcs())
    }

    /// This path and all below it, in tree order.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let at = pending.pop()?;
            let waiting = pending.len();
            pending.extend(at.children());
            pending[waiting..].reverse();
            Some(at)
        })
    }

    /// The values here and below.
    pub(crate) fn weight(self) -> u64 {
        self.descendants().map(|at| at.value_count()).sum()
    }

    pub(crate) fn path(self) -> Path {
        self.outline.tree.path(self.id)
    }
}

impl std::ops::Deref for Cursor<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.node()
    }
}
