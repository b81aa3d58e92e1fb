my %seen;
$seen{"word" . $_ * 7919 % 3001}++ for 1 .. 10000;
print((sort keys %seen)[0], "\n");
