mod edits;
mod limits;
mod models;
mod patches;
mod patterns;
mod set_box;
mod storage;
