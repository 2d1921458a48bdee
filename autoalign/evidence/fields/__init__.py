"""Evidence from paired fields, weighed as in the model of Fellegi and Sunter."""
