//! Cutting excursions that come back to the screen that they left. What follows such a cut can still run.

use std::collections::VecDeque;

use super::{Link, Replayer, Shrinker};

/// The ids of the steps of one excursion.
type Loop = Vec<usize>;

impl<R: Replayer> Shrinker<'_, R> {
    pub(super) fn cut_loops(&mut self) -> Result<(), R::Stop> {
        if self.cut_all(&loops_of(&self.best))? {
            return Ok(());
        }
        let last = self.best.last().map(|link| link.id);
        self.attempt_without(|link| !link.changed_the_screen && Some(link.id) != last)?;
        let mut levels = VecDeque::from([loops_of(&self.best)]);
        while let Some(loops) = levels.pop_front() {
            self.cut_some(&loops)?;
            // A loop that is needed has its own way out and back, with loops along it.
            for needed in &loops {
                let links: Vec<Link> =
                    self.best.iter().filter(|link| needed.contains(&link.id)).skip(1).cloned().collect();
                levels.extend(Some(loops_of(&links)).filter(|inner| !inner.is_empty()));
            }
        }
        Ok(())
    }

    /// Earlier steps first: they are the likelier to be beside the point.
    fn cut_some(&mut self, loops: &[Loop]) -> Result<(), R::Stop> {
        if !self.cut_all(loops)? && loops.len() > 1 {
            let (earlier, later) = loops.split_at(loops.len().div_ceil(2));
            self.cut_some(earlier)?;
            self.cut_some(later)?;
        }
        Ok(())
    }

    fn cut_all(&mut self, loops: &[Loop]) -> Result<bool, R::Stop> {
        let mut ids: Vec<usize> = loops.concat();
        ids.sort_unstable();
        self.attempt_without(|link| ids.binary_search(&link.id).is_ok())
    }
}

/// The excursions from the straightest way through `links` to their last step, which is in none of them.
fn loops_of(links: &[Link]) -> Vec<Loop> {
    let (mut loops, mut start) = (Vec::new(), 0);
    while start < links.len() {
        // Screens outside the app have no place, and are not alike.
        let here = links[start].from;
        match links[start + 1..].iter().position(|later| here.is_some() && later.from == here) {
            Some(between) => {
                loops.push(links[start..=start + between].iter().map(|link| link.id).collect());
                start += between + 1;
            }
            None => start += 1,
        }
    }
    loops
}
