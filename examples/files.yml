# Settings for files.rs: a short run on the simulator's correct file manager.
device: sim:files+fixed
seed: 1
count: 150
regressions: off
map: off
output_dir: ../output

# Whatever changes the files is left to the properties, which keep their model in step.
avoid:
  - id("fab")
  - id("restore")
  - id("menu_item").text_matches("Rename|Move|Delete").parent()
