mod edits;
mod limits;
mod log;
mod models;
mod patches;
mod patterns;
mod set_box;
mod storage;
