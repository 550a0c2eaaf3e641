mod edits;
mod limits;
mod patches;
mod patterns;
mod storage;
