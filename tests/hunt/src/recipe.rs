//! Choosing a case's parts so that they fit, and a twin that a sound analysis can prove.

use fastrand::Rng;

use crate::project::File;
use crate::tables::Hold;
use crate::tables::carriers::{self, Carrier, Kind, Takes};
use crate::tables::later_uses::{LATER_USES, LaterUse};
use crate::tables::routes::{DIRECT, LIBRARY, ROUTES, Route};
use crate::tables::sites::{self, Copies, Site};
use crate::tables::sources::{Owner, SOURCES, STORAGES, Source, Storage, TEXT};
use crate::tables::ways::{Needs, Pointee, WAYS, Way};

/// Why the edit is forbidden.
#[derive(Clone, Copy, PartialEq)]
pub enum Hazard {
    /// The source is read through the pointer after the copy.
    Move,
    /// The source is changed through the pointer while the copy is in use.
    SourceChanges,
    /// The pointer is into the copy, and is read after the source has changed.
    CopyIsViewed,
}

/// What a carrier gets from the carrier before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Contents,
    Copy,
    Address,
    /// Its address, while it is still empty.
    EarlyAddress,
}

/// What the route's function does.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    FillsArgument,
    ReturnsCarrier,
    ReturnsItsArgument,
}

pub struct Link {
    pub joint: Joint,
    pub carrier: &'static Carrier,
    pub route: &'static Route,
    pub shape: Shape,
}

/// Where a function's later use stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    UseLast,
    UseFirst,
    /// The use comes first, and the carriers are destroyed too.
    ScopeEndsFirst,
}

/// All that sets a twin apart from its forbidden function.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub points_elsewhere: bool,
    pub order: Order,
}

pub const FORBIDDEN: Layout = Layout { points_elsewhere: false, order: Order::UseLast };

pub struct Recipe {
    pub number: u64,
    pub hazard: Hazard,
    pub source: &'static Source,
    pub storage: &'static Storage,
    pub site: &'static Site,
    pub way: &'static Way,
    pub is_const: bool,
    /// Whether the first route gets a reference to the source, and finds the pointer itself.
    pub route_takes_source: bool,
    pub links: Vec<Link>,
    pub use_route: &'static Route,
    pub later_use: &'static LaterUse,
    pub twin: Layout,
}

/// What is being handed to a carrier.
#[derive(Clone, Copy, PartialEq)]
enum Cargo {
    ConstChars,
    ConstBytes,
    ConstPointer,
    MutablePointer,
    Carrier,
}

impl Cargo {
    fn after(self, joint: Joint) -> Self {
        match joint {
            Joint::Contents => self,
            Joint::Copy => Self::Carrier,
            Joint::Address | Joint::EarlyAddress => Self::MutablePointer,
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn pick_entry<T>(rng: &mut Rng, table: &'static [T]) -> &'static T {
    &table[rng.usize(..table.len())]
}

fn pick_route(rng: &mut Rng) -> &'static Route {
    match rng.u8(..10) {
        0..3 => DIRECT,
        3 => LIBRARY,
        _ => pick(rng, ROUTES),
    }
}

fn pick_link(rng: &mut Rng, carrier: &'static Carrier, previous: Option<&Link>) -> Link {
    let joints: &[Joint] = match previous.map(|link| link.carrier.kind) {
        Some(Kind::Copyable) => &[Joint::Contents, Joint::Copy, Joint::Copy, Joint::Address, Joint::EarlyAddress],
        Some(Kind::Movable | Kind::Pinned) => &[Joint::Contents, Joint::Address, Joint::EarlyAddress],
        Some(Kind::Declared | Kind::Global) | None => &[Joint::Contents],
    };
    let route = pick_route(rng);
    let shapes: &[Shape] = match carrier.kind {
        Kind::Declared => &[Shape::ReturnsItsArgument],
        Kind::Copyable | Kind::Movable if !route.is_direct() => {
            &[Shape::FillsArgument, Shape::FillsArgument, Shape::ReturnsCarrier, Shape::ReturnsItsArgument]
        }
        _ => &[Shape::FillsArgument],
    };
    Link { joint: pick(rng, joints), carrier, route, shape: pick(rng, shapes) }
}

impl Recipe {
    /// The same seed and number give the same case, whatever batch it is in.
    pub fn new(seed: u64, number: u64) -> Self {
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!number).u64(..));
        let carriers = carriers::all();
        // The carriers take turns, so that a short run meets them all. One more turn is for a way by itself.
        let featured = carriers.get((number % (carriers.len() as u64 + 1)) as usize).copied();
        let depth = if featured.is_some() { pick(&mut rng, &[1, 1, 2, 2, 3]) } else { 0 };
        // Drawing the hazard anew on each try would favour the one that most parts fit.
        let needs_const = featured.is_some_and(|carrier| carrier.takes == Takes::ConstChars);
        let mutable = if needs_const { Hazard::CopyIsViewed } else { Hazard::SourceChanges };
        let hazard = pick(&mut rng, &[Hazard::Move, Hazard::Move, Hazard::Move, mutable, Hazard::CopyIsViewed]);
        loop {
            let mut recipe = Self::draw(&mut rng, number, hazard);
            let position = rng.usize(..depth.max(1));
            for level in 0..depth {
                let carrier = match featured {
                    Some(featured) if level == position => featured,
                    _ => pick(&mut rng, &carriers),
                };
                recipe.links.push(pick_link(&mut rng, carrier, recipe.links.last()));
            }
            if recipe.site_fits() && recipe.way_fits() && recipe.links_fit() {
                recipe.twin = recipe.pick_twin(&mut rng);
                return recipe;
            }
        }
    }

    fn draw(rng: &mut Rng, number: u64, hazard: Hazard) -> Self {
        Self {
            number,
            hazard,
            source: pick_entry(rng, SOURCES),
            storage: pick_entry(rng, STORAGES),
            site: pick_entry(rng, if hazard == Hazard::Move { sites::MOVES } else { sites::REFERENCES }),
            way: pick_entry(rng, WAYS),
            is_const: match hazard {
                Hazard::Move => rng.u8(..3) > 0,
                Hazard::SourceChanges => false,
                Hazard::CopyIsViewed => true,
            },
            route_takes_source: rng.bool(),
            links: Vec::new(),
            use_route: if rng.bool() { DIRECT } else { pick_route(rng) },
            later_use: pick_entry(rng, LATER_USES),
            twin: FORBIDDEN,
        }
    }

    fn site_fits(&self) -> bool {
        let owner_fits = match self.storage.owner {
            Owner::Function => true,
            Owner::CallerGivesUp => self.hazard == Hazard::Move,
            Owner::Others => self.hazard == Hazard::SourceChanges,
        };
        owner_fits
            && match self.site.copies {
                Copies::Source | Copies::Leaf => true,
                Copies::Variable => self.storage.place == "source",
                Copies::EachElement => self.source.is_sequence,
                Copies::Argument => self.hazard == Hazard::SourceChanges,
            }
    }

    fn way_fits(&self) -> bool {
        let is_text = self.source.leaf == TEXT;
        let needs_are_met = match self.way.needs {
            Needs::Nothing => true,
            Needs::Text => is_text,
            Needs::ConstText => is_text && self.is_const,
            Needs::Const => self.is_const,
            Needs::Mutable => !self.is_const,
            Needs::MutableVector => !is_text && !self.is_const,
        };
        // A `const&` changes the copy's own address, which is reason enough to refuse the twin.
        let points_at_the_copy =
            self.hazard == Hazard::CopyIsViewed && matches!(self.way.pointee, Pointee::Whole | Pointee::Leaf);
        // With no carrier, only the way's own variable stands between the source and the later use.
        needs_are_met && !points_at_the_copy && !(self.links.is_empty() && self.way.setup.is_empty())
    }

    fn first_cargo(&self) -> Cargo {
        match self.way.pointee {
            _ if !self.is_const => Cargo::MutablePointer,
            Pointee::Char => Cargo::ConstChars,
            Pointee::Element if self.source.leaf == TEXT => Cargo::ConstChars,
            Pointee::Byte => Cargo::ConstBytes,
            Pointee::Element if self.source.leaf.element == "unsigned char" => Cargo::ConstBytes,
            _ => Cargo::ConstPointer,
        }
    }

    fn links_with_cargo(&self) -> impl Iterator<Item = (&Link, Cargo)> {
        self.links.iter().scan(self.first_cargo(), |cargo, link| {
            *cargo = cargo.after(link.joint);
            Some((link, *cargo))
        })
    }

    fn links_fit(&self) -> bool {
        let neighbours_fit = self.links.windows(2).all(|pair| {
            let filled_from_birth = pair[0].shape == Shape::ReturnsCarrier;
            !(pair[0].carrier.acts || pair[1].joint == Joint::EarlyAddress && filled_from_birth)
        });
        neighbours_fit
            && self.links_with_cargo().all(|(link, cargo)| {
                let takes_it = match link.carrier.takes {
                    Takes::Anything => true,
                    Takes::Pointer => cargo != Cargo::Carrier,
                    Takes::ConstChars => cargo == Cargo::ConstChars,
                };
                let is_another_threads = (link.carrier.name, self.later_use.name) == ("thread_local", "waiting thread");
                takes_it && !is_another_threads
            })
    }

    fn routes(&self) -> impl Iterator<Item = &'static Route> {
        self.links.iter().map(|link| link.route).chain([self.use_route])
    }

    /// The file for the case's types, which all its routes must see.
    pub fn home(&self) -> File {
        let definitions = self.routes().flat_map(|route| route.definitions).chain(self.site.definitions);
        definitions.map(|definition| definition.0).min_by_key(|file| file.include_order()).unwrap_or(File::Cases)
    }

    fn hold(&self) -> Hold {
        // A library may keep whatever it is given, and may override the virtual functions in its header.
        let is_overridable = |link: &Link| link.carrier.acts || link.carrier.hold == Hold::UntilDestroyed;
        if self.routes().any(|route| route.writes_to(File::LibraryUnit))
            || (self.home() == File::LibraryHeader && self.links.iter().any(is_overridable))
        {
            return Hold::ForGood;
        }
        let holds = self.routes().map(|route| route.hold).chain(self.links.iter().map(|link| link.carrier.hold));
        holds.fold(self.later_use.hold.longer(self.way.hold), Hold::longer)
    }

    fn pick_twin(&self, rng: &mut Rng) -> Layout {
        let hold = self.hold();
        let points_elsewhere = hold == Hold::ForGood || rng.u8(..8) == 0;
        let others_reach_source = self.storage.owner == Owner::Others || self.site.copies == Copies::Argument;
        let order = if points_elsewhere && !others_reach_source {
            Order::UseLast
        } else if hold == Hold::UntilLastUse && rng.u8(..4) > 0 {
            Order::UseFirst
        } else {
            Order::ScopeEndsFirst
        };
        Layout { points_elsewhere, order }
    }

    /// The case's parts, each as its dimension and its name.
    pub fn parts(&self) -> Vec<(&'static str, &'static str)> {
        let hazard = match self.hazard {
            Hazard::Move => "move",
            Hazard::SourceChanges => "const&, source changed through the pointer",
            Hazard::CopyIsViewed => "const&, pointer into the copy",
        };
        let mut parts = vec![
            ("edit", hazard),
            ("source", self.source.name),
            ("storage", self.storage.name),
            ("way", self.way.name),
        ];
        for (level, link) in self.links.iter().enumerate() {
            let joint = match link.joint {
                Joint::Contents => "contents",
                Joint::Copy => "copy",
                Joint::Address => "address",
                Joint::EarlyAddress => "address before filling",
            };
            if level > 0 {
                parts.push(("joint", joint));
            }
            parts.extend([("route", link.route.name), ("carrier", link.carrier.name)]);
        }
        let twin = match self.twin.order {
            _ if self.twin.points_elsewhere => "points elsewhere",
            Order::ScopeEndsFirst => "scope ends first",
            Order::UseFirst | Order::UseLast => "use comes first",
        };
        parts.extend([("site", self.site.name), ("later use", self.later_use.name)]);
        parts.extend([("route", self.use_route.name), ("twin", twin)]);
        parts
    }
}
