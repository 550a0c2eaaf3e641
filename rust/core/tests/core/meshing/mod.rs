mod cubes;
mod raycast;
mod shapes;
mod smoothing;
mod vertices;
mod words;
