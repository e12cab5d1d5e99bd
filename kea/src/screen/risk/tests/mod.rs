mod labels;
mod screens;
