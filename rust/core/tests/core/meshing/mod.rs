mod cubes;
mod raycast;
mod shapes;
mod smoothing;
mod solid_faces;
mod vertices;
mod words;
