"""The live view in the browser, on viser. It draws messages and knows no physics."""
