//! The attributes of kea.
