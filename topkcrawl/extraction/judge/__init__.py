"""TOPK_JUDGE: a second opinion on doubtful pages, which can only choose among our candidates."""
