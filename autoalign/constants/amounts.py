"""What counts as few or as common. Every rule takes its figure from here, so that none is tuned by itself."""

# Numbers of links, names or values
A_FEW = 3  # so many can come about by mistake. What is believed before any link is seen counts as so many links
ENOUGH = 10  # so many are no accident
PLENTY = 50  # so many give a rate that can be relied on

# Shares and chances
RARE = 0.02  # it happens in any data, and is not worth modelling
COMMON = 0.1  # it is a trait of the data, or a possibility to reckon with
