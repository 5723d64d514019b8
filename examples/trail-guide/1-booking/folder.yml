name: Booking
