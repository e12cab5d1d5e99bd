# Settings for shop.rs: a short run on the simulator's correct shop.
device: sim:shop+fixed
system: harmonyos
seed: 1
count: 150
regressions: off
map: off
output_dir: ../output
texts: ["13800000000", "茶"]
