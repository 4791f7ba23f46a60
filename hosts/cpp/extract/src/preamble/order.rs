//! The order in which the compiler reads the pieces of a unit's files.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::tree::{File, FileIdentity, Location};

/// The text of a file between two of its `#include`s. A standard header is one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Piece {
    pub file: usize,
    index: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// It is a standard header or a part of one, or else a system header that is never moved.
    pub is_standard: bool,
    /// The offset of each `#include` that isn't under a false `#if`, in order, with the file that it finds.
    pub included: Vec<(u32, usize)>,
}

/// Which file includes which. A preamble's files come first.
#[derive(Clone, Debug, Default)]
pub(super) struct Includes {
    indices: FxHashMap<FileIdentity, usize>,
    pub files: Vec<Node>,
}

impl Includes {
    pub fn index(&mut self, file: File) -> usize {
        *self.indices.entry(file.identity()).or_insert_with(|| {
            self.files.push(Node::default());
            self.files.len() - 1
        })
    }

    pub fn piece(&self, file: usize, offset: u32) -> Piece {
        let Node { is_standard, included } = &self.files[file];
        Piece { file, index: if *is_standard { 0 } else { included.partition_point(|&(at, _)| at < offset) } }
    }

    /// `None` for what the compiler declares by itself.
    pub fn piece_at(&self, at: Option<Location>) -> Option<Piece> {
        at.and_then(|at| Some(self.piece(*self.indices.get(&at.file.identity())?, at.offset)))
    }

    pub fn is_standard(&self, piece: Piece) -> bool {
        self.files[piece.file].is_standard
    }

    /// The order of a compiler that reads `roots`, and each file once.
    pub fn order(&self, roots: &[usize]) -> Order {
        let mut order = Order { times: vec![Vec::new(); self.files.len()], pieces: Vec::new() };
        roots.iter().for_each(|&root| self.read(root, &mut order));
        order
    }

    fn read(&self, file: usize, order: &mut Order) {
        if order.has(file) {
            return;
        }
        order.add(file);
        for &(_, included) in &self.files[file].included {
            self.read(included, order);
            if !self.files[file].is_standard {
                order.add(file);
            }
        }
    }
}

pub(super) struct Order {
    times: Vec<Vec<usize>>,
    pub pieces: Vec<Piece>,
}

impl Order {
    pub const NEVER: usize = usize::MAX;

    fn add(&mut self, file: usize) {
        self.pieces.push(Piece { file, index: self.times[file].len() });
        self.times[file].push(self.pieces.len() - 1);
    }

    pub fn has(&self, file: usize) -> bool {
        !self.times[file].is_empty()
    }

    pub fn time(&self, piece: Piece) -> usize {
        self.times[piece.file].get(piece.index).copied().unwrap_or(Order::NEVER)
    }

    /// The files, in the order that they begin.
    pub fn files(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().filter(|piece| piece.index == 0).map(|piece| piece.file)
    }
}

/// The order in the build, and the order with some headers hoisted.
pub(super) struct Orders {
    pub built: Order,
    pub hoisted: Order,
    /// How many pieces both begin with.
    pub unmoved: usize,
}

impl Orders {
    pub fn new(built: Order, hoisted: Order) -> Self {
        let unmoved = built.pieces.iter().zip(&hoisted.pieces).take_while(|(one, other)| one == other).count();
        Orders { built, hoisted, unmoved }
    }

    /// Whether `user` now follows `piece`, which in the build comes later or never.
    pub fn gains(&self, user: Piece, piece: Piece) -> bool {
        self.hoisted.time(piece) < self.hoisted.time(user) && self.built.time(user) < self.built.time(piece)
    }

    /// Whether `user` now comes before `piece`, which it follows in the build.
    pub fn loses(&self, user: Piece, piece: Piece) -> bool {
        self.built.has(user.file) && self.gains(piece, user)
    }

    pub fn is_seen_by(&self, user: Piece, piece: Piece) -> bool {
        self.built.time(piece) <= self.built.time(user)
    }
}
