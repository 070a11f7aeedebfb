//! Every quantity in a family, and so where it uses m and n.

use super::{BoardModifiers, Cells, Family, KindSpec, Number, Quantity, Shape, Statement};

/// Lists the quantities of a `&Family` or of a `&mut Family`. It takes the family apart in full, so a new
/// field does not compile until it is named here.
macro_rules! quantities {
    ($family:expr) => {{
        let Family {
            shape,
            modifiers: BoardModifiers { closing, closed: _, glue: _, invert: _, walls: _ },
            army,
            drawn: _,
            given: _,
            rules: _,
            statements,
            regions: _,
            equivalence: _,
            is_position: _,
        } = $family;
        let mut found = Vec::new();
        match shape {
            Shape::Box(lengths) | Shape::Ferrers(lengths) => found.extend(lengths),
            Shape::Tiled(_, side) => found.push(side),
            Shape::Drawn(_) => {}
        }
        found.extend(closing);
        for KindSpec { number: Number { least, most }, piece: _ } in army {
            found.extend([least, most].into_iter().flatten());
        }
        for statement in statements {
            let (cells, number) = match statement {
                Statement::Rule(_, number) | Statement::OnLines(_, number) | Statement::PerRegion(number) => {
                    (None, Some(number))
                }
                Statement::Quota(cells, number) | Statement::Clue(cells, number) => {
                    (Some(cells), Some(number))
                }
                Statement::Only(cells) | Statement::Targets(cells) => (Some(cells), None),
                Statement::Weights(_) => (None, None),
            };
            if let Some(Cells::Where(condition)) = cells {
                found.push(condition);
            }
            if let Some(Number { least, most }) = number {
                found.extend([least, most].into_iter().flatten());
            }
        }
        found
    }};
}

impl Family {
    pub(crate) fn quantities(&self) -> impl Iterator<Item = &Quantity> {
        let found: Vec<&Quantity> = quantities!(self);
        found.into_iter()
    }

    fn quantities_mut(&mut self) -> impl Iterator<Item = &mut Quantity> {
        let found: Vec<&mut Quantity> = quantities!(self);
        found.into_iter()
    }

    /// Whether n occurs in the problem.
    pub fn uses_n(&self) -> bool {
        self.quantities().any(Quantity::uses_n)
    }

    /// Whether m occurs in the problem.
    pub fn uses_m(&self) -> bool {
        self.quantities().any(Quantity::uses_m)
    }

    /// Gives m a value, which leaves a family in n alone.
    ///
    /// ```
    /// use bezzel::{Family, Options};
    ///
    /// let rooks = Family::parse("mxn", "min(m,n) rooks")?.with_m(2);
    /// assert_eq!(bezzel::count(&rooks.at(5)?, &Options::default())?.count, 20u32.into());
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    #[must_use]
    pub fn with_m(mut self, m: u64) -> Self {
        self.quantities_mut().for_each(|quantity| quantity.expression.set_m(m));
        self
    }

    /// The value that m has been given.
    pub(crate) fn m(&self) -> Option<u64> {
        self.quantities().find_map(Quantity::m)
    }
}
