mod edits;
mod limits;
mod patches;
mod patterns;
mod set_box;
mod storage;
