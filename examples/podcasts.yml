# Settings for podcasts.rs: a short run on the simulator's correct podcast player.
device: sim:podcasts+fixed
seed: 1
count: 150
regressions: off
map: off
output_dir: ../output

# What its forms accept.
texts: ["15", "radio.example/feed.xml"]
