"""The statistics: arrays and `Moments` in, unrounded results out. Nothing here knows of SAS.

Observations are columns, so a block of data has the shape (variables, rows) and a block of
scores (classes, rows). A figure that does not exist is NaN.
"""
