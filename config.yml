# Settings for examples/notes.rs: a short run on the simulator's correct notes app.
# Variables win over this file, so `KEA_DEVICE=sim:notes` tests the app with its planted bugs.
device: sim:notes+fixed
seed: 1
count: 150
regressions: off
map: off
