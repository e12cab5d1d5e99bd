use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

/// One value of each model type, for one device.
#[derive(Default)]
pub struct Models {
    values: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
    distrusted: FxHashSet<TypeId>,
}

impl Models {
    pub fn get<M: Default + 'static>(&self) -> Rc<RefCell<M>> {
        let known = self.values.borrow().get(&TypeId::of::<M>()).cloned();
        known.and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
            let fresh = Rc::new(RefCell::new(M::default()));
            self.values.borrow_mut().insert(TypeId::of::<M>(), fresh.clone());
            fresh
        })
    }

    /// A check stopped midway, so these may no longer describe the app.
    pub(crate) fn distrust(&mut self, types: &[TypeId]) {
        self.distrusted.extend(types);
    }

    pub(crate) fn are_trusted(&self, types: &[TypeId]) -> bool {
        types.iter().all(|model| !self.distrusted.contains(model))
    }

    /// For a reset that keeps the app's data: what is still true stays, and the rest starts from nothing.
    pub(crate) fn forget_distrusted(&mut self) {
        self.values.get_mut().retain(|model, _| !self.distrusted.contains(model));
        self.distrusted.clear();
    }
}
