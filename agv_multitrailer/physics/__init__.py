"""The multibody model. It knows nothing of files, clocks or drawing; see docs/model.md."""
