//! How well an argument fits a parameter.

/// The sorts of conversion, best first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    #[default]
    Exact,
    Promotion,
    Conversion,
    /// To an `initializer_list`, which a list in braces prefers to any other class.
    InitializerList,
    /// By a constructor or a conversion function.
    User,
    Ellipsis,
}

/// One argument's conversion. Unless it is sure, it may not exist, and is at best what it says.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Fit {
    pub rank: Rank,
    /// Orders conversions of one rank that start alike, such as those to several bases.
    pub cost: Option<u8>,
    /// Where a reference is bound: whether another sort of reference would suit it better.
    pub is_loosely_bound: Option<bool>,
    pub is_sure: bool,
}

impl Fit {
    /// One that surely exists.
    pub fn of(rank: Rank) -> Self {
        Self { rank, is_sure: true, ..Self::default() }
    }

    /// One that may exist, and is no better than `rank`.
    pub fn at_best(rank: Rank) -> Self {
        Self { rank, ..Self::default() }
    }

    /// An object as the `this` of a method, which fits less well if that adds `const`.
    pub fn of_object(adds_const: bool) -> Self {
        Self { is_loosely_bound: Some(adds_const), ..Self::of(Rank::Exact) }
    }

    /// The same, at this cost within its rank.
    pub fn costing(self, cost: u8) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// The same, but sure only if `is_sure`.
    pub fn if_sure(self, is_sure: bool) -> Self {
        Self { is_sure: self.is_sure && is_sure, ..self }
    }

    /// Whether it is better than `other`, if both are as they say.
    pub fn is_better_than(self, other: Self) -> bool {
        let costs = self.cost.zip(other.cost).map(|(a, b)| a.cmp(&b));
        let bindings = self.is_loosely_bound.zip(other.is_loosely_bound).map(|(a, b)| a.cmp(&b));
        let within = [costs, bindings].into_iter().flatten().find(|order| order.is_ne());
        within.map_or(self.rank < other.rank, |within| {
            self.rank.cmp(&other.rank).then(within).is_lt()
        })
    }
}
